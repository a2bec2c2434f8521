# GAMA's array (advent-lab/GAMA, arXiv 2504.09688). Row j holds nine chains k of four cores i, two
# columns further east on odd rows. A is broadcast along each row, and B up through all the rows.
version: 1
description: A matrix product on 288 cores, with 68 multicasts and 72 outputs
device: vek280
iterations: 4
kernels:
  mm_$(j)_$(k)_$(i):
    for: {j: 8, k: 9, i: 4}
    function: gemm
    tile: [$(4 * k + i + 2 * (j % 2)), $(j)]
    args: {m: 64, k: 224, n: 64, out_type: int8, cascade_in: $(i > 0), cascade_out: $(i < 3)}
io:
  in_a_$(j)_$(i): {for: {j: 8, i: 4}, kind: input_plio, bits: 128, mhz: 300}
  in_b_$(k)_$(i): {for: {k: 9, i: 4}, kind: input_plio, bits: 128, mhz: 300}
  out_$(j)_$(k): {for: {j: 8, k: 9}, kind: output_plio, bits: 128, mhz: 300}
nets:
  a_$(j)_$(k)_$(i): {for: {j: 8, k: 9, i: 4}, from: in_a_$(j)_$(i), to: mm_$(j)_$(k)_$(i).a}
  b_$(j)_$(k)_$(i): {for: {j: 8, k: 9, i: 4}, from: in_b_$(k)_$(i), to: mm_$(j)_$(k)_$(i).b}
  sum_$(j)_$(k)_$(i):
    for: {j: 8, k: 9, i: 3}
    from: mm_$(j)_$(k)_$(i).acc_out
    to: mm_$(j)_$(k)_$(i + 1).acc_in
  c_$(j)_$(k): {for: {j: 8, k: 9}, from: mm_$(j)_$(k)_3.c, to: out_$(j)_$(k)}
