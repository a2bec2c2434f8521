# Assumed: a load and a store in every cycle, after 8 cycles of set-up.
description: Copies n elements, a vector a cycle
params: {n: 512, type: int32}
require:
  the elements fill whole vectors of $(device.vector_bytes) bytes: $(n > 0 && n * type % device.vector_bytes == 0)
ports:
  in: {kind: input_buffer, bytes: $(n * type)}
  out: {kind: output_buffer, bytes: $(n * type)}
program:
  - nop 8
  - loop: $(in.bytes / device.vector_bytes)
    do: [load in; store out]
