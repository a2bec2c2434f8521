place:
  k.system: {bank: 2}
