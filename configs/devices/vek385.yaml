# docs/devices.md explains each key, and the marks beside the figures.
version: 1
name: vek385
description: 2VE3858 (VEK385), AIE-ML v2

# The array
mhz: 1250                       # assumed: AM027 gives only the floor of 1000
columns: 36                     # documented: aiehlc
rows: 4                         # documented: aiehlc
memory_tile_rows: 2             # documented: aiehlc
side_neighbour: west            # documented: AM027, tile architecture

# Data memory
memory_bytes: 65536             # documented: AM027, memory module
banks: 8                        # documented: AM027, memory module
bank_width_bytes: 32            # documented: AM027, memory module
bank_interleave: 2              # documented: AM027, memory module
arbitration: round_robin        # assumed: AM027 has a hierarchy, and gives no policy

# Locks
lock_kind: counting             # documented: AM027
locks: 16                       # documented: AM027, memory module
lock_max_value: 63              # documented: AM027

# The core
vector_bytes: 64                # documented: AM027, interfaces
vector_alignment: 64            # documented: AM027, functional overview
load_units: 2                   # documented: AM027, interfaces
scalar_load_units: 1            # assumed: as on AIE-ML
int8_macs: 512                  # documented: AM027
sync_bytes: 32                  # documented: UG1076, memory stall analysis
call_cycles: 24                 # assumed: as fitted for vck190
lock_cycles: 5                  # assumed: llvm-aie's 4, and the 1 measured on Phoenix
core_stream_ports: 1            # documented: AM027, interfaces; in each direction
core_stream_fifo_words: 0       # assumed: as on AIE-ML
core_stream_burst_words: 4      # documented: AM027, interfaces
cascade_path: east_or_south     # documented: AM027, tile architecture
cascade_depth: 4                # documented: AM027, interfaces
cascade_cycles: 2               # assumed

# Tile DMA
dma_channels: 2                 # documented: AM027; in each direction
dma_descriptors: 16             # documented: AM027
dma_read_fifo_words: 24         # assumed: Phoenix's, at twice the width
dma_write_fifo_words: 32        # assumed: the same
dma_urgent_words: 2             # assumed: the same
dma_turn_losses: 4              # fitted: to Phoenix (xdna-emu); only weighted arbitration uses it
dma_setup_cycles: 4             # assumed: xdna-emu's model
dma_gap_cycles: 1               # assumed: as measured on Phoenix
dma_fifo_threshold_words: 40    # documented: UG1079 and UG1603, DMA FIFO
dma_fifo_flush_cycles: 8        # assumed

# Stream switches
stream_bits: 64                 # documented: AM027
switch_port_cycles: 2           # documented: AM027, stream switch buffering and latency
switch_port_words: 8            # documented: four entries of 64 bits
switch_local_cycles: 1          # documented: AM027
switch_local_words: 4           # documented: two entries of 64 bits
switch_north_links: 6           # documented: aie-rt
switch_south_links: 4           # documented: aie-rt
switch_side_links: 4            # documented: aie-rt
switch_fifos: 1                 # documented: AM027, stream switch
switch_fifo_words: 32           # documented: UG1603, 16 entries of 64 bits; that a core's words pair up is assumed
switch_loopback: same_port      # assumed: as on AIE-ML

# PLIO
plio_first_column: 0            # assumed
plio_columns: 36                # assumed: AM027 describes one kind of shim, so all
plio_inputs: 8                  # documented: AM027; 64-bit channels in a column
plio_outputs: 6                 # documented: the same
plio_fifo_beats: 12             # documented: AM027; that an entry is a beat is assumed
plio_crossing_cycles: 4         # assumed

# Memory tiles
memory_tile_bytes: 524288       # documented: AM027, memory tile
memory_tile_banks: 8            # documented: the same
memory_tile_locks: 64           # documented: the same
memory_tile_dma_channels: 6     # documented: the same; in each direction
memory_tile_dma_descriptors: 48 # documented: the same
memory_tile_dimensions: 4       # documented: the same

# GMIO
noc_columns: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35] # assumed: all
gmio_channels: 2                # assumed: as on the first generation
gmio_max_burst: 512             # documented: AM029
gmio_outstanding: 8             # assumed: the stream is twice as wide

# The NoC and DDR
noc_mhz: 1000                   # assumed: as on the first generation
noc_flit_bytes: 16              # assumed: as on the first generation
noc_chop_bytes: 256             # assumed: as on the first generation
noc_read_buffer_bytes: 2048     # assumed: as on the first generation
noc_chops_in_flight: 64         # assumed: as on the first generation
noc_request_ns: 40              # assumed: as on the first generation
noc_read_return_ns: 70          # assumed: as on the first generation
noc_write_return_ns: 30         # assumed: as on the first generation
ddr_ports: 2                    # documented: PG456
ddr_interleave: 128             # documented: public VEK385 designs
ddr_range_alignment: 262144     # assumed: streams share no DRAM row, and start in the same banks in a run of any length
ddr:                            # documented: the controllers
  DDR0: {memory: lpddr5x-8533}  # documented: public VEK385 designs
  DDR1: {memory: lpddr5x-8533}  # documented: public VEK385 designs
  DDR2: {memory: lpddr5x-8400}  # documented: the same
  DDR3: {memory: lpddr5x-8400}  # documented: the same
  DDR4: {memory: lpddr5x-8400}  # assumed: its rate
