# C = A x B, for matrices of 64 x 64. The matrices come and go row by row.
# Each of four cores makes a quarter of C, from half of A's rows and half of B's columns. The kernel
# wants its operands in blocks, which the memory tiles' tilings cut. Dimension 0 runs along a row.
version: 1
description: A matrix product on four cores, through tiled shared buffers
device: vek280
iterations: 8
kernels:
  mm$(r)$(c): {for: {r: 2, c: 2}, function: gemm, args: {m: 32, k: 64, n: 32, out_type: int8}}
shared_buffers:
  a:
    dimensions: [64, 64]
    type: int8
    depth: 2
    ports:
      w: {kind: write}
      r$(r):
        for: {r: 2}
        kind: read
        tiling:
          tiling_dimension: [8, 4]
          offset: [0, $(32 * r)]
          tile_traversal: [{dimension: 0, stride: 8, wrap: 8}, {dimension: 1, stride: 4, wrap: 8}]
  b:
    dimensions: [64, 64]
    type: int8
    depth: 2
    ports:
      w: {kind: write}
      r$(c):
        for: {c: 2}
        kind: read
        tiling:
          tiling_dimension: [8, 8]
          offset: [$(32 * c), 0]
          tile_traversal: [{dimension: 0, stride: 8, wrap: 4}, {dimension: 1, stride: 8, wrap: 8}]
  c:
    dimensions: [64, 64]
    type: int8
    depth: 2
    ports:
      r: {kind: read}
      w$(r)$(c):
        for: {r: 2, c: 2}
        kind: write
        tiling:
          tiling_dimension: [8, 4]
          offset: [$(32 * c), $(32 * r)]
          tile_traversal: [{dimension: 0, stride: 8, wrap: 4}, {dimension: 1, stride: 4, wrap: 8}]
io:
  in_a: {kind: input_plio, bits: 128}
  in_b: {kind: input_plio, bits: 128}
  out: {kind: output_plio, bits: 128}
nets:
  fill_a: {from: in_a, to: a.w}
  fill_b: {from: in_b, to: b.w}
  rows$(r)$(c): {for: {r: 2, c: 2}, from: a.r$(r), to: mm$(r)$(c).a}
  columns$(r)$(c): {for: {r: 2, c: 2}, from: b.r$(c), to: mm$(r)$(c).b}
  product$(r)$(c): {for: {r: 2, c: 2}, from: mm$(r)$(c).c, to: c.w$(r)$(c)}
  drain: {from: c.r, to: out}
