# The streams of Zohouri and Matsuoka's benchmark (arXiv 1910.06726). Their board has DDR4-2133; the
# clock is scaled so that a port still matches one controller. Unstriped, the arrays take the two
# controllers in turn.
version: 1
device: de5net
params: {readers: 1, writers: 1, vector: 16, striped: 1}
io:
  read$(i): &read
    for: {i: $(readers)}
    if: $(striped)
    kind: ddr_master
    access: read
    memory: [DDR0, DDR1]
    bytes: 0x100000
    mhz: 200
    demand: $(4 * vector)
  write$(i): {<<: *read, for: {i: $(writers)}, access: write}
  read_one$(i): {<<: *read, if: $(!striped), memory: DDR$(i % 2)}
  write_one$(i):
    {<<: *read, for: {i: $(writers)}, if: $(!striped), access: write, memory: DDR$((readers + i) % 2)}
