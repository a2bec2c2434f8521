# After the FIR design tutorial of AMD's Vitis-Tutorials. From there: for every four samples, one
# 128-bit stream read, the multiplications at the core's full rate, and one cascade transfer.
# Assumed: the order of these, 8 cycles of set-up, and that filling and draining the software
# pipeline costs one turn of the delay line in each call. That last was chosen with the tutorial's
# figures in view. A core with no 128-bit stream ops takes a bundle for each word.
description: A FIR filter on n samples from a stream, alone or as one link of a cascade
params:
  n: 512
  type: cint16
  taps: 32
  tap_type: cint16
  cascade_in: 0               # 1 adds the partial sums from acc_in
  cascade_out: 0              # 1 passes the sums on in acc_out, and has no out
  burst: $(1 + (device.core_stream_burst_words - 1) * (type % device.core_stream_burst_words == 0))
  transfers: $(type / burst)  # four samples are `type` words
  mac_cycles: $((4 * taps * type * tap_type + device.int8_macs - 1) / device.int8_macs)
  spare_cycles: $(mac_cycles - transfers - !!cascade_in - !!cascade_out - !cascade_out * transfers)
require:
  n is a multiple of 4: $(n > 0 && n % 4 == 0)
  there is a tap: $(taps > 0)
ports:
  in: {kind: input_stream}
  out: {kind: output_stream, if: $(!cascade_out)}
  acc_in: {kind: input_cascade, if: $(cascade_in)}
  acc_out: {kind: output_cascade, if: $(cascade_out)}
program:
  - nop $(8 + (taps + 3) / 4 * mac_cycles)
  - loop: $(n / 4)
    do:
      - {loop: $(transfers), do: [get in words=$(burst); mac]}
      - {if: $(cascade_in), do: [get acc_in; mac]}
      - {if: $(spare_cycles > 0), do: [mac $(spare_cycles)]}
      - {if: $(cascade_out), do: [put acc_out; mac]}
      - {if: $(!cascade_out), loop: $(transfers), do: [put out words=$(burst); mac]}
