// An AIE2P kernel with FIFO loads and stores, a walk in three dimensions, a table and a call.
blocks:
    paddxm [sp], #64
    st lr, [sp, #-4]; movxm p3, #shape
    lda dn0, [p3], #4; movx r24, #0
    lda dn4, [p3], #4; movx r26, #0
    mova dc0, #0; movxm dj0, #64
    mova dc4, #0; movxm dj4, #-64
    mova r1, #5; movxm m0, #0
    jl #memset
    mov p6, p0
    nop
    nop
    nop
    nop
    lda lr, [sp, #-4]; movxm p4, #.Lblock
    mova r1, #5; mov p0, p6
    vlda.fill.512 [p0, lf0, r24]
.Lblock:
    jnzd r1, r1, p4
    vlda.pop.576 ex0, [p0, lf0, r24]; vldb.3d x1, [p1], d0
    vst.push.576 ex0, [p2, sf, r26]
    nop
    nop
    nop
    ret lr
    vst.flush.512 [p2, sf, r26]
    paddxm [sp], #-64
    nop
    nop
    nop
.data
shape:
    .word 1
    .word 2
