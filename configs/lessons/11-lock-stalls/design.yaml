version: 1
device: vck190
iterations: 8
functions:
  total:
    ports:
      in: {kind: input_buffer, bytes: 4096, circular: true, depth: 1}
    program: [{loop: 1024, do: [load in; mac]}]
kernels:
  k: {function: total, tile: [24, 0]}
io:
  source: {kind: input_plio, bits: 128}
nets:
  x: {from: source, to: k.in}
