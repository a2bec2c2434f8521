version: 1
device: vck190
hardware: {conflict_holds_next_bundle: false}  # The plain rule, as on every later generation.
allocator: packed  # What has no place goes to the bottom of memory, heedless of banks.
iterations: 1
functions:
  narrow:
    ports:
      a: {kind: table, bytes: 1024}
      b: {kind: table, bytes: 1024}
    program:
      - loop: 64
        do: [load a bytes=16; load b bytes=16; mac]
kernels:
  k: {function: narrow, tile: [24, 0]}
place:
  k.a: {address: 0x0000}
  k.b: {address: 0x0800}
constraints:
  - together: [k.a, k.b]
