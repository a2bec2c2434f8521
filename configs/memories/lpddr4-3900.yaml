# docs/ddr.md explains each key. Timings are in clocks.
# The figures are those of AMD's VCK190 design scripts and DRAMSys's preset.
version: 1
name: lpddr4-3900
description: LPDDR4 at 3906 MT/s, 2 x 32 bits, 4 GiB

tck_ps: 512                  # documented
channels: 2                  # documented
bank_groups: 1               # documented
banks_in_group: 8            # documented
rows: 65536                  # documented
row_bytes: 4096              # documented
bus_bytes: 4                 # documented
column_bytes: 64             # documented
queue_entries: 32            # documented: PG313
starvation_limit: 64         # assumed
read_latency: 36             # documented
write_latency: 18            # documented
burst_clocks: 8              # documented
trcd: 36                     # documented: 18 ns
trp: 36                      # documented: 18 ns
trp_all: 42                  # documented: 21 ns
tras: 83                     # documented: 42 ns
trc: 118                     # documented: 60 ns
tccd_short: 8                # documented
tccd_long: 8                 # documented
tccd_masked: 32              # documented
trrd_short: 15               # documented: 7.5 ns
trrd_long: 15                # documented: 7.5 ns
tfaw: 59                     # documented: 30 ns
tppd: 4                      # documented
read_to_write: 35            # documented: RL + tDQSCK of 3.5 ns + 8 - WL + 2
write_to_read_short: 47      # documented: WL + 1 + 8 + tWTR of 10 ns
write_to_read_long: 47       # documented: the same
read_to_precharge: 16        # documented: tRTP
write_to_precharge: 63       # documented: WL + 1 + 8 + tWR of 18 ns
trfc: 547                    # documented: 280 ns
trefi: 7625                  # documented: 3904 ns

address_map: plain           # assumed: row, bank, column, with a 256-byte channel stripe
address_maps:                # documented: PG313 and AMD's designs
  plain: 16R-3B-4C-1CH-6C  # documented
  row_column_bank: 16R-6C-1B-1CH-2B-4C  # documented
  channel_halves: 1CH-16R-3B-10C  # documented
