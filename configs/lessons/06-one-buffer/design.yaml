version: 1
device: vck190
hardware: {conflict_holds_next_bundle: false}  # The plain rule, as on every later generation.
iterations: 1
functions:
  butterfly:
    ports:
      x: {kind: table, bytes: 4096}
    pointers:
      upper: {into: x, at: 2048}
    program:
      - loop: 64
        schedule: [load x, load upper, mac, mac]
kernels:
  k: {function: butterfly, tile: [24, 0]}
