// C = A x B on AIE2, for int16 matrices A (64 x 64) and B (64 x 32) and an int32 matrix C.
//
// All three are stored in tiles of 4 x 4: A and C row by row, and B column by column. A tile of C
// is the sum of 16 products. Each line is one bundle, and takes one cycle. This kernel is written
// for teaching, and has not run on a device.
//
// p0 points to A, p1 to B and p2 to C.
    .text
    .globl matmul
matmul:
    event #0
    // A: 16 tiles along a row, that row 8 times, and then the next row.
    mova dn0, #15;  movxm dj0, #32
    mova dn4, #7;   movxm dj4, #-480
    mova dc0, #0;   movxm m0, #32
    // B: all of its 128 tiles, and then back to the first.
    mova dn1, #127; movxm dj1, #32
    mova dc1, #0;   movxm m1, #-4064
    mova dc4, #0;   movxm ls, #.Lproducts
    mova r0, #826;  movxm le, #.Lproducts       // r0 selects the 4 x 4 x 4 multiply
    mova r1, #128;  mov s0, #0                  // r1 counts the tiles of C

.Ltile:
    // A load takes seven cycles to arrive, so the first seven pairs have nothing to multiply yet.
    vlda.3d wl0, [p0], d0; vldb.2d wl1, [p1], d1; movx lc, #8
    vlda.3d wl0, [p0], d0; vldb.2d wl1, [p1], d1; add r1, r1, #-1
    vlda.3d wl0, [p0], d0; vldb.2d wl1, [p1], d1
    vlda.3d wl0, [p0], d0; vldb.2d wl1, [p1], d1
    vlda.3d wl0, [p0], d0; vldb.2d wl1, [p1], d1
    vlda.3d wl0, [p0], d0; vldb.2d wl1, [p1], d1
    vlda.3d wl0, [p0], d0; vldb.2d wl1, [p1], d1
    vlda.3d wl0, [p0], d0; vldb.2d wl1, [p1], d1; vmul cm0, x0, x1, r0
.Lproducts:
    vlda.3d wl0, [p0], d0; vldb.2d wl1, [p1], d1; vmac cm0, cm0, x0, x1, r0
    vmac cm0, cm0, x0, x1, r0
    vmac cm0, cm0, x0, x1, r0
    vmac cm0, cm0, x0, x1, r0
    vmac cm0, cm0, x0, x1, r0
    vmac cm0, cm0, x0, x1, r0
    vmac cm0, cm0, x0, x1, r0
    vmac cm0, cm0, x0, x1, r0
    // The five bundles after a jump always run. The sum is ready for the last two.
    jnz r1, #.Ltile
    nop
    nop
    nop
    vst.srs.s32.s64 bml0, s0, [p2], #32
    vst.srs.s32.s64 bmh0, s0, [p2], #32

    ret lr
    nop
    nop
    nop
    event #1
    nop
