# --set params.annotated=1 gives the two pointers one resource, and the stalls go.
version: 1
description: Two pointers into one buffer, a conflict that no placement can cure
device: vck190
iterations: 8
params: {annotated: 0}
kernels:
  stage: {function: fft_stage, tile: [24, 1], args: {n: 512, annotated: $(annotated)}}
io:
  in: {kind: input_plio, bits: 128}
  out: {kind: output_plio, bits: 128}
nets:
  x: {from: in, to: stage.in}
  y: {from: stage.out, to: out}
