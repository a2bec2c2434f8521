version: 1
description: A 16-tap FIR between two 32-bit PLIOs, in memory packed from the bottom
device: vck190
iterations: 4
allocator: packed
kernels:
  lowpass: {function: fir, tile: [25, 0], args: {n: 256, type: cint16, taps: 16}}
io:
  in: {kind: input_plio, bits: 32, mhz: 250}
  out: {kind: output_plio, bits: 32, mhz: 250}
nets:
  samples: {from: in, to: lowpass.in}
  filtered: {from: lowpass.out, to: out}
