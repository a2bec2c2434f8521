place:
  k.b: {bank: 1}
