# After a thread in Altera's forum, "Kernel performance with profiling": one load unit, unrolled 32
# times at 244 MHz. Its other build is --set params.unroll=128 --set params.mhz=185. The kernel was
# not posted; two bytes for each unrolled pass is inferred.
version: 1
description: An FPGA load unit that more unrolling only slows down
device: de5net
params: {unroll: 32, mhz: 244}
io:
  lsu:
    kind: ddr_master
    access: read
    memory: [DDR0, DDR1]
    bytes: 4194304
    burst: 1024
    bits: 512
    mhz: $(mhz)
    demand: $(2 * unroll)
