# Four kernels share one PLIO each way. A packet is a header and one buffer, and its id says which
# kernel it is for. No kernel has a tile, so aiestall chooses them.
version: 1
description: Four kernels behind one PLIO, through a pktsplit and a pktmerge
device: vck190
iterations: 8
params: {ways: 4, n: 256}
kernels:
  k$(i): {for: {i: $(ways)}, function: copy, args: {n: $(n), type: int32}}
io:
  in: {kind: input_plio, bits: 64, mhz: 625}
  out: {kind: output_plio, bits: 64, mhz: 625}
packet_switches:
  split: {kind: pktsplit, ways: $(ways)}
  merge: {kind: pktmerge, ways: $(ways)}
nets:
  feed: {from: in, to: split.in}
  x$(i): {for: {i: $(ways)}, from: split.out$(i), to: k$(i).in}
  y$(i): {for: {i: $(ways)}, from: k$(i).out, to: merge.in$(i)}
  drain: {from: merge.out, to: out}
