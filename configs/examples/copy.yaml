version: 1
description: A copy whose ping and pong share a bank, so that the core meets the DMA
device: vck190
iterations: 8
kernels:
  mover: {function: copy, tile: [24, 0], args: {n: 512, type: int32}}
io:
  in: {kind: input_plio, bits: 128}
  out: {kind: output_plio, bits: 128}
nets:
  x: {from: in, to: mover.in}
  y: {from: mover.out, to: out}
place:
  mover.in: {bank: 0}
  mover.out: [{bank: 2}, {bank: 3}]
