version: 1
device: vck190
hardware: {conflict_holds_next_bundle: false}  # The plain rule, as on every later generation.
allocator: packed  # What has no place goes to the bottom of memory, heedless of banks.
iterations: 8
functions:
  filter:
    ports:
      in: {kind: input_buffer, bytes: 1024, circular: true}
    program:
      - loop: 320
        do: [load in; mac]
kernels:
  k: {function: filter, tile: [24, 0]}
io:
  source: {kind: input_plio, bits: 128}
nets:
  x: {from: source, to: k.in}
place:
  k.in: [{bank: 0}, {bank: 0}]
