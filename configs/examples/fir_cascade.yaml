version: 1
description: The same FIR as a cascade of four cores, with eight taps each
device: vck190
hardware: {mhz: 1000}
iterations: 16
kernels:
  fir$(i):
    for: {i: 4}
    function: fir_stream
    tile: [$(25 + i), 0]
    args: {n: 512, taps: 8, cascade_in: $(i > 0), cascade_out: $(i < 3)}
io:
  in$(i): {for: {i: 4}, kind: input_plio, bits: 64, mhz: 500}
  out: {kind: output_plio, bits: 64, mhz: 500}
nets:
  x$(i): {for: {i: 4}, from: in$(i), to: fir$(i).in}
  sum$(i): {for: {i: 3}, from: fir$(i).acc_out, to: fir$(i + 1).acc_in}
  y: {from: fir3.out, to: out}
