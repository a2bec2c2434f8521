version: 1
description: Two operands that share a bank, and cost a cycle on every pass
device: vck190
iterations: 8
params: {n: 512}
kernels:
  add: {function: vector_add, tile: [24, 0], args: {n: $(n), type: int32}}
io:
  in_a: {kind: input_plio, bits: 128}
  in_b: {kind: input_plio, bits: 128}
  out: {kind: output_plio, bits: 128}
nets:
  a: {from: in_a, to: add.a}
  b: {from: in_b, to: add.b}
  c: {from: add.c, to: out}
place:
  add.a: [{bank: 0}, {bank: 1}]
  add.b: [{bank: 0}, {bank: 1}]
  add.c: [{bank: 2}, {bank: 3}]
