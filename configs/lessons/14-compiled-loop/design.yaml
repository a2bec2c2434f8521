# The heart of iron_matmul.s, with one bundle on each line. p0 points to a, p1 to b and p2 to c.
#
#   .Ltile:                                                      128 passes
#       vlda.3d wl0, [p0], d0; vldb.2d wl1, [p1], d1             7 bundles like this
#       vlda.3d wl0, [p0], d0; vldb.2d wl1, [p1], d1; vmul ...
#   .Lproducts:                                                  a hardware loop of 8 passes
#       vlda.3d wl0, [p0], d0; vldb.2d wl1, [p1], d1; vmac ...
#       vmac ...                                                 7 bundles, after that loop
#       jnz r1, #.Ltile
#       nop                                                      3 bundles
#       vst.srs.s32.s64 bml0, s0, [p2], #32                      2 bundles like this
version: 1
device: npu1
allocator: packed  # What has no place goes to the bottom of memory, heedless of banks.
iterations: 1
functions:
  matmul:
    code: iron_matmul.s
    ports:
      a: {kind: table, bytes: 8192}
      b: {kind: table, bytes: 4096}
      c: {kind: table, bytes: 8192}
kernels:
  k: {function: matmul, tile: [0, 0]}
place:
  k.a: {bank: 0}
  k.b: {bank: 0}
  k.c: {bank: 1}
