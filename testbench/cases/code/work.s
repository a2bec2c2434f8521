// The kernel of mlir/lowered.mlir, as far as its timing goes. It takes 18 cycles, and in 8 of them
// it loads from its first buffer and stores to its second.
work:
    event #0
    movxm ls, #.Lvector
    movxm le, #.Lvector
    movxm lc, #8
.Lvector:
    vlda wl0, [p0], #32; vst wl0, [p1], #32
    ret lr
    nop
    nop
    nop
    nop
    event #1
