# Assumed: indices that are spread evenly over the table, one look-up a cycle, indices and results
# that move a vector at a time, and 8 cycles of set-up.
description: Looks n elements up in a table
params:
  n: 512
  type: int16
  entries: 1024
  lanes: $(device.vector_bytes / type)
require:
  the elements fill whole vectors of $(device.vector_bytes) bytes: $(n > 0 && n * type % device.vector_bytes == 0)
ports:
  in: {kind: input_buffer, bytes: $(n * type)}
  out: {kind: output_buffer, bytes: $(n * type)}
  table: {kind: table, bytes: $(entries * type)}
program:
  - nop 8
  - loop: $(n / lanes)
    do:
      - load in; gather table bytes=$(type); store out
      - {loop: $(lanes - 1), do: [gather table bytes=$(type)]}
