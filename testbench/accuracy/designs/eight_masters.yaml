# AMD's NoC performance tuning tutorial: four readers and four writers on one LPDDR4 controller,
# each offering 2.78 GB/s. Their addresses are assumed: 256 MiB apart, four in each channel's half.
version: 1
device: vck190
io:
  read$(i):
    {for: {i: 4}, kind: ddr_master, access: read, memory: DDR1, bytes: 0x80000, mhz: 173.75,
     address: $((i / 2 << 31) + (i % 2 << 28))}
  write$(i):
    {for: {i: 4}, kind: ddr_master, access: write, memory: DDR1, bytes: 0x80000, mhz: 173.75,
     address: $((i / 2 << 31) + (i % 2 + 2 << 28))}
