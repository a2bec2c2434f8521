# One core with three operands in three banks, and its stack in the fourth. A case gives the program.
version: 1
device: npu1
iterations: 1
functions:
  probe:
    ports:
      a: {kind: table, bytes: 1024, circular: true}
      b: {kind: table, bytes: 1024, circular: true}
      c: {kind: table, bytes: 4096, circular: true}
    program: [nop]
kernels:
  k: {function: probe, tile: [0, 0]}
place:
  k.system: {address: 0}
  k.a: {address: 0x4000}
  k.b: {address: 0x8000}
  k.c: {address: 0xC000}
