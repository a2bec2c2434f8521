# What the host program of mlir-aie's test sends: it sets the locks 0 and 2 of four cores to 2.
arguments:
  arg1: [0x1F000, 2, 0x1F020, 2, 0x1F000, 2, 0x1F020, 2, 0x1F000, 2, 0x1F020, 2, 0x1F000, 2, 0x1F020, 2]
