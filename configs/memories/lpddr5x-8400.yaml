# docs/ddr.md explains each key. Timings are in clocks.
# The figures are those of public VEK385 designs; what they lack is from Ramulator 2's preset.
version: 1
name: lpddr5x-8400
description: LPDDR5X at 8403 MT/s, 32 bits, 4 GiB

tck_ps: 952                  # documented
channels: 1                  # documented
bank_groups: 4               # documented
banks_in_group: 4            # documented
rows: 65536                  # documented
row_bytes: 4096              # documented
bus_bytes: 4                 # documented
column_bytes: 64             # documented
queue_entries: 32            # assumed: as the first generation
starvation_limit: 64         # assumed
read_latency: 25             # documented
write_latency: 12            # documented
burst_clocks: 2              # documented
trcd: 19                     # documented
trp: 19                      # documented
trp_all: 23                  # documented
tras: 45                     # documented
trc: 64                      # assumed: as LPDDR5-6400
tccd_short: 2                # assumed: as LPDDR5-6400
tccd_long: 4                 # documented
tccd_masked: 0               # assumed: no figure was found
trrd_short: 4                # documented
trrd_long: 4                 # documented
tfaw: 16                     # documented
tppd: 2                      # assumed: as LPDDR5-6400
read_to_write: 17            # documented: RL + 2 + 2 - WL
write_to_read_short: 21      # assumed: WL + 2 + tWTR of 7
write_to_read_long: 29       # assumed: WL + 4 + tWTR of 13
read_to_precharge: 8         # documented: tRTP
write_to_precharge: 50       # assumed: WL + 2 + tWR of 36
trfc: 295                    # documented
trefi: 4102                  # documented

address_map: plain           # documented: the default of PG456
address_maps:                # documented: PG313 and AMD's designs
  plain: 16R-2B-2BG-10C  # documented
  group_optimised: 16R-2B-1BG-6C-1BG-4C  # documented
