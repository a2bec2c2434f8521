version: 1
device: de5net
params: {unroll: 128}
io:
  loader:
    kind: ddr_master
    access: read
    memory: [DDR0, DDR1]
    bytes: 0x100000
    burst: 1024
    bits: 512
    demand: $(2 * unroll)                   # bytes that the loop wants in a clock
    mhz: $(244 - (unroll - 32) * 59 / 96)   # a line through two builds in Altera's forum
