place:
  k.b: {address: 0x0810}
