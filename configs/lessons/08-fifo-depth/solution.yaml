nets:
  data: {fifo_depth: 32}
