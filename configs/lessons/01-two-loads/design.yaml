version: 1
device: vck190
hardware: {conflict_holds_next_bundle: false}  # The plain rule, as on every later generation.
allocator: packed  # What has no place goes to the bottom of memory, heedless of banks.
iterations: 1
functions:
  add:
    ports:
      a: {kind: table, bytes: 2048}
      b: {kind: table, bytes: 2048}
    program:
      - loop: 64
        do: [load a; load b; mac]
kernels:
  k: {function: add, tile: [24, 0]}
place:
  k.a: {bank: 0}
  k.b: {bank: 0}
