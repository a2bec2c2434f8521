// The core of mlir/lowered.mlir. It takes 8 cycles to reach its loop, and a pass takes 26 beside
// its two calls.
__start:
    movxm sp, #0x70000
    jl #core_0_2
    nop
    nop
    nop
    nop
    nop
    done
core_0_2:
    mova r16, #-1; movx r17, #1
.Lagain:
    acq #49, r16
    acq #50, r16
    jl #work
    movxm p0, #x0
    movxm p1, #y0
    nop
    nop
    nop
    rel #48, r17
    rel #51, r17
    acq #49, r16
    acq #50, r16
    jl #work
    movxm p0, #x1
    movxm p1, #y1
    nop
    nop
    nop
    rel #48, r17
    rel #51, r17
    j #.Lagain
    nop
    nop
    nop
    nop
    nop
