# Shim channels at their full rate: cores take what they read, and give what they write.
version: 1
device: npu1
iterations: 1
params: {words: 4096, channels: 1, reads: 1, writes: 1}
functions:
  take: {ports: {in: {kind: input_stream}}, program: [{loop: $(words), do: [get in]}]}
  give: {ports: {out: {kind: output_stream}}, program: [{loop: $(words), do: [put out]}]}
kernels:
  take$(c): {for: {c: $(channels * reads)}, function: take, tile: [$(c), 0]}
  give$(c): {for: {c: $(channels * writes)}, function: give, tile: [$(c), 1]}
io:
  source$(c): {for: {c: $(channels * reads)}, kind: input_gmio}
  sink$(c): {for: {c: $(channels * writes)}, kind: output_gmio}
nets:
  x$(c): {for: {c: $(channels * reads)}, from: source$(c), to: take$(c).in}
  y$(c): {for: {c: $(channels * writes)}, from: give$(c).out, to: sink$(c)}
