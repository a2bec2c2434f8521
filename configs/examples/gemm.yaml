# The sizes are those of GAMA's int8 kernel (arXiv 2504.09688). GAMA keeps A and B in different
# banks, as this does:
#   --set 'place.mm.b=[{address: 0x4800}, {address: 0xC800}]'
#   --set 'place.mm.c=[{address: 0x3800}, {address: 0xB800}]'
version: 1
description: An int8 matrix product on AIE-ML that fills its tile, with A and B side by side
device: vek280
iterations: 4
kernels:
  mm: {function: gemm, tile: [8, 0], args: {m: 64, k: 224, n: 64, type: int8, out_type: int8}}
io:
  in_a: {kind: input_plio, bits: 128, mhz: 300}
  in_b: {kind: input_plio, bits: 128, mhz: 300}
  out: {kind: output_plio, bits: 128, mhz: 300}
nets:
  a: {from: in_a, to: mm.a}
  b: {from: in_b, to: mm.b}
  c: {from: mm.c, to: out}
place:
  mm.a: [{address: 0x0000}, {address: 0x8000}]
  mm.b: [{address: 0x3800}, {address: 0xB800}]
  mm.c: [{address: 0x7000}, {address: 0xF000}]
