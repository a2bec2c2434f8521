version: 1
description: Hangs, since one receiver of a broadcast first needs a result from the other
device: vck190
iterations: 4
functions:
  total:
    ports: {in: {kind: input_stream}, sum: {kind: output_cascade}}
    program: [{loop: 128, do: [get in; mac]}, put sum]
  scale:
    ports: {in: {kind: input_stream}, sum: {kind: input_cascade}, out: {kind: output_stream}}
    program: [get sum, {loop: 128, do: [get in; mac; put out]}]
kernels:
  total: {function: total, tile: [24, 0]}
  scale: {function: scale, tile: [25, 0]}
io:
  in: {kind: input_plio, bits: 128}
  out: {kind: output_plio, bits: 128}
nets:
  samples: {from: in, to: [total.in, scale.in]}
  sum: {from: total.sum, to: scale.sum}
  scaled: {from: scale.out, to: out}
