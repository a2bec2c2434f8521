place:
  k.in: [{bank: 0}, {bank: 1}]
