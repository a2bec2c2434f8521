version: 1
device: vek280
iterations: 8
functions:
  total:
    ports:
      in: {kind: input_buffer, bytes: 16384}
    program: [{loop: 512, do: [load in; mac]}]
kernels:
  k: {function: total, tile: [12, 0]}
shared_buffers:
  frame:
    memory_tile: [12, 1]
    bytes: 16384     # 4,096 words
    depth: 1
    ports: {w: {kind: write}, r: {kind: read}}
io:
  source: {kind: input_plio, bits: 128}
nets:
  fill: {from: source, to: frame.w}
  feed: {from: frame.r, to: k.in}
