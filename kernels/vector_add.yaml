# Assumed: both loads and the store share each cycle, after 8 cycles of set-up.
description: c = a + b on n elements, a vector a cycle
params: {n: 512, type: int32}
require:
  the elements fill whole vectors of $(device.vector_bytes) bytes: $(n > 0 && n * type % device.vector_bytes == 0)
ports:
  a: {kind: input_buffer, bytes: $(n * type)}
  b: {kind: input_buffer, bytes: $(n * type)}
  c: {kind: output_buffer, bytes: $(n * type)}
program:
  - nop 8
  - loop: $(a.bytes / device.vector_bytes)
    do: [load a; load b; mac; store c]
