# docs/devices.md explains each key, and the marks beside the figures.
version: 1
name: ve2302
description: VE2302, AIE-ML

# The array
mhz: 1250                       # assumed: speed grade -2M of DS957
columns: 17                     # documented: mlir-aie, target model
rows: 2                         # documented: mlir-aie, target model
memory_tile_rows: 1             # documented: mlir-aie, target model
side_neighbour: west            # documented: AM020, tile architecture

# Data memory
memory_bytes: 65536             # documented: AM020, memory module
banks: 8                        # documented: AM020, memory module
bank_width_bytes: 16            # documented: AM020, memory module
bank_interleave: 2              # documented: AM020, memory module
arbitration: round_robin        # documented: AM020, memory module

# Locks
lock_kind: counting             # documented: AM020
locks: 16                       # documented: AM020, memory module
lock_max_value: 63              # documented: AM020

# The core
vector_bytes: 32                # documented: AM020, interfaces
vector_alignment: 32            # documented: AM020, functional overview
load_units: 2                   # documented: AM020, interfaces
scalar_load_units: 1            # documented: AM020, functional overview
int8_macs: 256                  # documented: AM020
sync_bytes: 32                  # documented: UG1076, memory stall analysis
call_cycles: 24                 # assumed: as fitted for vck190
lock_cycles: 5                  # assumed: llvm-aie's 4, and the 1 measured on Phoenix
core_stream_ports: 1            # documented: AM020, interfaces; in each direction
core_stream_fifo_words: 0       # documented: AM020, interfaces
core_stream_burst_words: 1      # documented: AM020, interfaces
cascade_path: east_or_south     # documented: AM020, tile architecture
cascade_depth: 4                # documented: AM020, interfaces
cascade_cycles: 2               # assumed

# Tile DMA
dma_channels: 2                 # documented: AM020; in each direction
dma_descriptors: 16             # documented: aie-rt
dma_read_fifo_words: 12         # assumed: as measured on Phoenix
dma_write_fifo_words: 16        # assumed: as measured on Phoenix
dma_urgent_words: 1             # fitted: to Phoenix; round_robin does not use it
dma_turn_losses: 4              # fitted: to Phoenix (xdna-emu); only weighted arbitration uses it
dma_setup_cycles: 4             # assumed: xdna-emu's model
dma_gap_cycles: 1               # assumed: as measured on Phoenix
dma_fifo_threshold_words: 40    # documented: UG1079 and UG1603, DMA FIFO
dma_fifo_flush_cycles: 8        # assumed

# Stream switches
stream_bits: 32                 # documented: AM020
switch_port_cycles: 2           # documented: AM020, stream switch buffering and latency
switch_port_words: 4            # documented: the same
switch_local_cycles: 1          # documented: the same
switch_local_words: 2           # documented: the same
switch_north_links: 6           # documented: aie-rt
switch_south_links: 4           # documented: aie-rt
switch_side_links: 4            # documented: aie-rt
switch_fifos: 1                 # documented: AM020, stream switch
switch_fifo_words: 16           # documented: the same
switch_loopback: same_port      # documented: aie-rt

# PLIO
plio_first_column: 0            # assumed
plio_columns: 17                # assumed: no list was found, so all
plio_inputs: 8                  # documented: AM020; 64-bit channels in a column
plio_outputs: 6                 # documented: the same
plio_fifo_beats: 12             # documented: AM020; that an entry is a beat is assumed
plio_crossing_cycles: 4         # assumed

# Memory tiles
memory_tile_bytes: 524288       # documented: AM020, memory tile
memory_tile_banks: 16           # documented: the same
memory_tile_locks: 64           # documented: the same
memory_tile_dma_channels: 6     # documented: the same; in each direction
memory_tile_dma_descriptors: 48 # documented: the same
memory_tile_dimensions: 4       # documented: the same

# GMIO
noc_columns: [2, 3, 6, 7, 10, 11] # documented: mlir-aie, target model
gmio_channels: 2                # documented: aie-rt; in each direction
gmio_max_burst: 256             # documented: UG1079
gmio_outstanding: 4             # assumed: as fitted for vck190

# The NoC and DDR
noc_mhz: 1000                   # documented: PG313; 960 to 1080 by speed grade
noc_flit_bytes: 16              # documented: PG313
noc_chop_bytes: 256             # documented: PG313
noc_read_buffer_bytes: 2048     # documented: PG313
noc_chops_in_flight: 64         # documented: PG313
noc_request_ns: 40              # assumed: with the next, the 80 to 110 ns left over in AMD's latency figures
noc_read_return_ns: 70          # assumed: the same
noc_write_return_ns: 30         # assumed: the same, for writes
ddr_ports: 4                    # documented: PG313
ddr_interleave: 4096            # documented: PG313, with the processor powered
ddr_range_alignment: 262144     # assumed: streams share no DRAM row, and start in the same banks in a run of any length
ddr:                            # assumed: the controllers
  DDR0: {memory: lpddr4-3733}   # assumed: it depends on the board
