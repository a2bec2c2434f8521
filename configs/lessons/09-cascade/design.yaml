version: 1
device: vck190
iterations: 8
functions:
  first:
    ports: {in: {kind: input_stream}, acc: {kind: output_cascade}}
    program: [{loop: 64, do: [get in, mac; put acc]}]
  last:
    ports: {acc: {kind: input_cascade}, out: {kind: output_stream}}
    program: [{loop: 64, do: [get acc; mac, put out]}]
kernels:
  head: {function: first, tile: [24, 0]}
  tail: {function: last, tile: [25, 0]}
io:
  source: {kind: input_plio, bits: 32, mhz: 250}
  sink: {kind: output_plio, bits: 128, mhz: 250}
nets:
  feed: {from: source, to: head.in}
  chain: {from: head.acc, to: tail.acc}
  drain: {from: tail.out, to: sink}
