# The accesses are those of GAMA (advent-lab/GAMA, arXiv 2504.09688). The matrices are stored in
# blocks, row by row: A's hold one vector, B's two. Each step along k makes 2 x 2 block products
# from six loads in four cycles.
# Assumed, since the compiled schedule is not published: each load of A is paired with one of B,
# neither the stores of C nor the cascade's transfers overlap the loads, and set-up takes 8 cycles.
description: C = A x B, for A of m x k and B of k x n
params:
  m: 32
  k: 64
  n: 32
  type: int8
  out_type: int32
  cascade_in: 0                                 # 1 starts each block from the sums in acc_in
  cascade_out: 0                                # 1 passes the sums on in acc_out, and has no c
  macs: $(device.int8_macs / (type * type))     # in a cycle; 128 for bfloat16 on AIE-ML
  vector: $(device.vector_bytes)
  block_k: $(vector / (4 * type))               # a block of A is 4 x block_k, of B block_k x 8
  step_cycles: $(4 * 4 * block_k * 8 / macs)
  a_row: $(4 * k * type)                        # the bytes in a row of blocks
  b_row: $(block_k * n * type)
  c_row: $(4 * n * out_type)
require:
  m is a multiple of 8, and n of 16: $(m > 0 && m % 8 == 0 && n > 0 && n % 16 == 0)
  an element has at most $(vector / 4) bytes: $(block_k > 0)
  k is a multiple of $(block_k): $(k > 0 && k % block_k == 0)
ports:
  a: {kind: input_buffer, bytes: $(m * k * type)}
  b: {kind: input_buffer, bytes: $(k * n * type)}
  c: {kind: output_buffer, bytes: $(m * n * out_type), if: $(!cascade_out)}
  acc_in: {kind: input_cascade, if: $(cascade_in)}
  acc_out: {kind: output_cascade, if: $(cascade_out)}
program:
  - nop 8
  - loop: $(m / 8)
    do:
      - loop: $(n / 16)
        do:
          - {if: $(cascade_in), loop: 8, do: [get acc_in]}
          - loop: $(k / block_k)
            do:
              - load a step=0; load b step=0; mac
              - load b at=$(vector) step=0; mac
              - load a at=$(a_row); load b at=$(2 * vector) step=0; mac
              - load b at=$(3 * vector) step=$(b_row); mac
              - {if: $(step_cycles > 4), do: [mac $(step_cycles - 4)]}
          - move a by=$(-a_row); move b by=$(4 * vector - b.bytes)
          - {if: $(cascade_out), loop: 8, do: [put acc_out]}
          - if: $(!cascade_out)
            loop: $(2 * 32 * out_type / vector)
            do: [store c step=0, store c at=$(c_row)]
      - move a by=$(2 * a_row); move b to=0
      - {if: $(!cascade_out), do: [move c by=$(c_row)]}
