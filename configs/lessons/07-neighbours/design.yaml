version: 1
device: vck190
hardware: {conflict_holds_next_bundle: false}  # The plain rule, as on every later generation.
allocator: packed  # What has no place goes to the bottom of memory, heedless of banks.
iterations: 16
functions:
  produce:
    ports:
      out: {kind: output_buffer, bytes: 2048}
    program: [{loop: 64, do: [mac; store out]}]
  consume:
    ports:
      in: {kind: input_buffer, bytes: 2048}
      taps: {kind: table, bytes: 2048}
    program: [{loop: 64, do: [load in; load taps; mac]}]
kernels:
  first: {function: produce, tile: [24, 0]}
  second: {function: consume, tile: [24, 1]}
nets:
  x: {from: first.out, to: second.in}
place:
  first.out: [{tile: [24, 1], bank: 0}, {tile: [24, 1], bank: 0}]
  second.taps: {tile: [24, 1], bank: 1}
