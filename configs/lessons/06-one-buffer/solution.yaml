functions:
  butterfly:
    ports:
      x: {kind: table, bytes: 4096}
    pointers:
      upper: {into: x, at: 2048}
    program:
      - loop: 64
        schedule: [load x resource=a, load upper resource=a, mac, mac]
