# docs/ddr.md explains each key. Timings are in clocks.
# The figures are those of the presets of DRAMsim3 and Ramulator 2.
version: 1
name: ddr3-1600
description: DDR3-1600K, 64 bits, 2 GiB

tck_ps: 1250                 # documented
channels: 1                  # documented
bank_groups: 1               # documented
banks_in_group: 8            # documented
rows: 32768                  # documented
row_bytes: 8192              # documented
bus_bytes: 8                 # documented
column_bytes: 64             # documented
queue_entries: 32            # assumed: as AMD's
starvation_limit: 64         # assumed
read_latency: 11             # documented
write_latency: 8             # documented
burst_clocks: 4              # documented
trcd: 11                     # documented
trp: 11                      # documented
trp_all: 11                  # documented
tras: 28                     # documented
trc: 39                      # documented
tccd_short: 4                # documented
tccd_long: 4                 # documented
tccd_masked: 0               # documented: no such rule
trrd_short: 5                # documented
trrd_long: 5                 # documented
tfaw: 24                     # documented
tppd: 0                      # documented: no such rule
read_to_write: 9             # documented: CL + 4 + 2 - CWL
write_to_read_short: 18      # documented: CWL + 4 + tWTR of 6
write_to_read_long: 18       # documented: CWL + 4 + tWTR of 6
read_to_precharge: 6         # documented: tRTP
write_to_precharge: 24       # documented: CWL + 4 + tWR of 12
trfc: 128                    # assumed: the usual value for 2 Gb
trefi: 6240                  # documented

address_map: plain           # assumed
address_maps:      # documented: PG313 and AMD's designs
  plain: 15R-3B-10C  # documented
