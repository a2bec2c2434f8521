version: 1
device: vck190
params: {bytes: 128}
iterations: $(65536 / bytes)
functions:
  filter:
    ports:
      in: {kind: input_buffer, bytes: $(bytes)}
      out: {kind: output_buffer, bytes: $(bytes)}
    program: [{loop: $(bytes / 32), do: [load in, nop 14, store out]}]
kernels:
  k: {function: filter, tile: [24, 0]}
io:
  source: {kind: input_plio, bits: 128}
  sink: {kind: output_plio, bits: 128}
nets:
  x: {from: source, to: k.in}
  y: {from: k.out, to: sink}
