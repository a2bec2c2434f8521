version: 1
description: Two neighbouring cores whose tables share a bank
device: vek280
iterations: 8
kernels:
  lut$(i): {for: {i: 2}, function: lookup, tile: [10, $(i)], args: {n: 1024, type: int16}}
io:
  in$(i): {for: {i: 2}, kind: input_plio, bits: 128}
  out$(i): {for: {i: 2}, kind: output_plio, bits: 128}
nets:
  x$(i): {for: {i: 2}, from: in$(i), to: lut$(i).in}
  y$(i): {for: {i: 2}, from: lut$(i).out, to: out$(i)}
place:
  lut$(i).table: {for: {i: 2}, tile: [10, 0], bank: 3}
