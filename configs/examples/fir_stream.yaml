version: 1
description: A 32-tap FIR from stream to stream, on one core
device: vck190
hardware: {mhz: 1000}
iterations: 16
kernels:
  fir: {function: fir_stream, tile: [25, 0], args: {n: 512, taps: 32}}
io:
  in: {kind: input_plio, bits: 64, mhz: 500}
  out: {kind: output_plio, bits: 64, mhz: 500}
nets:
  x: {from: in, to: fir.in}
  y: {from: fir.out, to: out}
