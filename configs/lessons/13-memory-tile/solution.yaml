shared_buffers:
  frame: {depth: 2}
