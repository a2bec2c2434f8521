place:
  first.out: [{tile: [24, 1], bank: 0}, {tile: [24, 1], bank: 2}]
