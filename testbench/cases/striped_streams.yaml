# The streams of Zohouri and Matsuoka's benchmark (arXiv 1910.06726), at vector 16 with striping on.
# Their board has DDR4-2133; the clock is scaled so that a port still matches one controller.
version: 1
device: de5net
params: {readers: 1, writers: 1}
io:
  read$(i): {for: {i: $(readers)}, kind: ddr_master, access: read, memory: [DDR0, DDR1], bytes: 0x200000, mhz: 200}
  write$(i): {for: {i: $(writers)}, kind: ddr_master, access: write, memory: [DDR0, DDR1], bytes: 0x200000, mhz: 200}
