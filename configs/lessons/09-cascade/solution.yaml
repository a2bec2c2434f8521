io:
  source: {bits: 128}
