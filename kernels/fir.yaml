# The accesses are those of fir_lowpass in AMD's XUP AI Engine training (Xilinx/xup_aie_training):
# for each vector of outputs, loads that cover it and the margin, then two half-width stores.
# Assumed: their order in the pass, 8 cycles of set-up, taps that stay in registers, and a
# multiplier whose rate falls with the product of its operands' sizes.
description: A FIR filter on n samples, with its history in the input's margin
params:
  n: 256
  type: cint16
  taps: 16
  tap_type: cint16
  symmetric: 1                # 1 halves the multiplications
  vector: $(device.vector_bytes)
  margin: $((taps * type + vector - 1) / vector * vector)
  loads: $(margin / vector + 1)
  multiplies: $(vector / type * ((taps + symmetric) / (1 + symmetric)))
  mac_cycles: $((multiplies * type * tap_type + device.int8_macs - 1) / device.int8_macs)
  tap_bytes: $((taps * tap_type + vector - 1) / vector * vector)
require:
  the samples fill whole vectors of $(vector) bytes: $(n > 0 && n * type % vector == 0)
  there is a tap: $(taps > 0)
  symmetric is 0 or 1: $(symmetric == 0 || symmetric == 1)
ports:
  in: {kind: input_buffer, bytes: $(n * type), margin: $(margin)}
  out: {kind: output_buffer, bytes: $(n * type)}
  coefficients: {kind: table, bytes: $(tap_bytes)}
program:
  - nop 8
  - {loop: $(tap_bytes / vector), do: [load coefficients]}
  - loop: $(n * type / vector)
    do:
      - {loop: $(loads), do: [load in; mac]}
      - move in by=$(-margin)
      - if: $(mac_cycles > loads + 2)
        do: [mac $(mac_cycles - loads - 2)]
      - {loop: 2, do: [mac; store out bytes=$(vector / 2) delay=2]}
