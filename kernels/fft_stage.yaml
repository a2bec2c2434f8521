# A Stockham stage: each pass takes a vector from each half of the input and one of twiddles, and
# stores the sums and the differences side by side.
# Assumed: all of it, as a pipelining compiler would pack it, after 8 cycles of set-up.
description: One radix-2 stage of an FFT of n points
params:
  n: 512
  type: cint16
  annotated: 1                # 1 gives the two input pointers one resource, so they never meet
  vector: $(device.vector_bytes)
  mac_cycles: $((2 * vector * type + device.int8_macs - 1) / device.int8_macs)
require:
  each half fills whole vectors of $(vector) bytes: $(n > 0 && n * type % (2 * vector) == 0)
ports:
  in: {kind: input_buffer, bytes: $(n * type)}
  out: {kind: output_buffer, bytes: $(n * type)}
  twiddles: {kind: table, bytes: $(n * type / 2)}
pointers:
  upper: {into: in, at: $(in.bytes / 2)}
program:
  - nop 8
  - if: $(annotated)
    loop: $(twiddles.bytes / vector)
    schedule: [load in resource=a, load upper resource=a, load twiddles, mac $(mac_cycles), store out, store out]
  - if: $(!annotated)
    loop: $(twiddles.bytes / vector)
    schedule: [load in, load upper, load twiddles, mac $(mac_cycles), store out, store out]
