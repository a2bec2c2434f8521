place:
  south.data: {tile: [24, 1], bank: 1}
  north.data: {tile: [24, 1], bank: 2}
