place:
  k.b: {bank: 2}
