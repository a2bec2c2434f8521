# One core fills a buffer in a memory tile and another reads it, each a word a cycle.
version: 1
device: npu1
iterations: 1
params: {words: 1024}
functions:
  fill: {ports: {out: {kind: output_stream}}, program: [{loop: $(words), do: [put out]}]}
  read: {ports: {in: {kind: input_stream}}, program: [{loop: $(words), do: [get in]}]}
kernels:
  filler: {function: fill, tile: [1, 0]}
  k: {function: read, tile: [0, 0]}
shared_buffers:
  m: {memory_tile: [0, 0], bytes: $(4 * words), ports: {w: {kind: write}, r: {kind: read}}}
nets:
  x: {from: filler.out, to: m.w}
  y: {from: m.r, to: k.in}
