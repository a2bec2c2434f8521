version: 1
device: vck190
hardware: {conflict_holds_next_bundle: false}  # The plain rule, as on every later generation.
allocator: packed  # What has no place goes to the bottom of memory, heedless of banks.
iterations: 1
functions:
  reader:
    ports:
      data: {kind: table, bytes: 2048}
    program:
      - loop: 60
        do: [load data; mac]
kernels:
  south: {function: reader, tile: [24, 0]}
  middle: {function: reader, tile: [24, 1]}
  north: {function: reader, tile: [24, 2]}
place:
  south.data: {tile: [24, 1], bank: 0}
  middle.data: {tile: [24, 1], bank: 0}
  north.data: {tile: [24, 1], bank: 0}
constraints:
  - {inside: ["*.data"], tiles: [[24, 1]]}
