# docs/ddr.md explains each key. Timings are in clocks.
# The figures are those of DRAMsim3's preset and AMD's VCK190 board file.
version: 1
name: ddr4-3200
description: DDR4-3200AA, 64 bits, 8 GiB

tck_ps: 625                  # documented
channels: 1                  # documented
bank_groups: 4               # documented
banks_in_group: 4            # documented
rows: 65536                  # documented
row_bytes: 8192              # documented
bus_bytes: 8                 # documented
column_bytes: 64             # documented
queue_entries: 32            # documented: PG313
starvation_limit: 64         # assumed
read_latency: 22             # documented
write_latency: 16            # documented
burst_clocks: 4              # documented
trcd: 22                     # documented
trp: 22                      # documented
trp_all: 22                  # documented
tras: 52                     # documented
trc: 74                      # documented
tccd_short: 4                # documented
tccd_long: 8                 # documented
tccd_masked: 0               # documented: no such rule
trrd_short: 4                # documented
trrd_long: 8                 # documented
tfaw: 34                     # documented
tppd: 0                      # documented: no such rule
read_to_write: 12            # documented: CL + 4 + 2 - CWL
write_to_read_short: 24      # documented: CWL + 4 + tWTR of 4
write_to_read_long: 32       # documented: CWL + 4 + tWTR of 12
read_to_precharge: 12        # documented: tRTP
write_to_precharge: 44       # documented: CWL + 4 + tWR of 24
trfc: 560                    # documented
trefi: 12480                 # documented

address_map: group_optimised # assumed
address_maps:      # documented: PG313 and AMD's designs
  plain: 16R-2B-2BG-10C  # documented
  group_optimised: 16R-2B-1BG-7C-1BG-3C  # documented
  bank_per_stream: 5R-2B-1BG-11R-7C-1BG-3C  # documented
