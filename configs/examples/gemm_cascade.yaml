version: 1
description: A matrix product whose k is split along a cascade of four cores
device: vek280
iterations: 4
kernels:
  mm$(i):
    for: {i: 4}
    function: gemm
    tile: [$(8 + i), 0]
    args: {m: 64, k: 224, n: 64, out_type: int8, cascade_in: $(i > 0), cascade_out: $(i < 3)}
io:
  in_a$(i): {for: {i: 4}, kind: input_plio, bits: 128, mhz: 300}
  in_b$(i): {for: {i: 4}, kind: input_plio, bits: 128, mhz: 300}
  out: {kind: output_plio, bits: 128, mhz: 300}
nets:
  a$(i): {for: {i: 4}, from: in_a$(i), to: mm$(i).a}
  b$(i): {for: {i: 4}, from: in_b$(i), to: mm$(i).b}
  sum$(i): {for: {i: 3}, from: mm$(i).acc_out, to: mm$(i + 1).acc_in}
  c: {from: mm3.c, to: out}
