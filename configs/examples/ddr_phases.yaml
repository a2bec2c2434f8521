# Four masters read weights, pause, and write results, while the host keeps to DDR4.
# --set params.balanced=1 gives each its own controller. Compare ddr_bandwidth.csv under --out.
version: 1
description: Five controllers through read, idle and write phases, with one doing most of the work
device: vek385
params: {balanced: 0, bytes: 0x80000}
io:
  read$(i):
    for: {i: 4}
    kind: ddr_master
    access: read
    memory: DDR$(i * balanced)
    bytes: $(bytes)
    bits: 256
  write$(i):
    for: {i: 4}
    kind: ddr_master
    access: write
    memory: DDR$(i * balanced)
    bytes: $(bytes / 2)
    bits: 256
    start_ns: 220000
  host: {kind: ddr_master, access: write, memory: DDR4, bytes: 0x10000, demand: 1}
