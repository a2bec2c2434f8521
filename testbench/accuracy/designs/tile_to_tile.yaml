# mlir-aie's benchmark 04: 512 words by DMA to the next tile.
version: 1
device: vck190
hardware: {mhz: 1000}
iterations: 1
functions:
  give: {ports: {out: {kind: output_buffer, bytes: 2048}}, program: [nop]}
  take: {ports: {in: {kind: input_buffer, bytes: 2048}}, program: [nop]}
kernels:
  a: {function: give, tile: [1, 2]}
  b: {function: take, tile: [1, 3]}
nets:
  x: {from: a.out, to: b.in, dma: true}
place:
  a.out: {tile: [1, 2]}
  b.in: {tile: [1, 3]}
