kernels:
  k: {ports: {in: {depth: 2}}}
