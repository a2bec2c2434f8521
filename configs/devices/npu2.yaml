# docs/devices.md explains each key, and the marks beside the figures.
version: 1
name: npu2
description: Ryzen AI Strix and Krackan, AIE2P

# The array
mhz: 1800                       # documented: the amdxdna driver's top power level
columns: 8                      # documented: mlir-aie, target model
rows: 4                         # documented: mlir-aie, target model
memory_tile_rows: 1             # documented: mlir-aie, target model
side_neighbour: west            # assumed: as on AIE-ML v2

# Data memory
memory_bytes: 65536             # documented: mlir-aie, target model
banks: 8                        # measured as four of 16 KB (docs/accuracy.md); their halves are assumed
bank_width_bytes: 32            # assumed: as on AIE-ML v2
bank_interleave: 2              # assumed: as on AIE-ML v2
arbitration: weighted           # fitted: the best of the three on 16 Strix traces (docs/accuracy.md)

# Locks
lock_kind: counting             # assumed: as on AIE-ML v2
locks: 16                       # assumed: as on AIE-ML v2
lock_max_value: 63              # assumed: as on AIE-ML v2

# The core
vector_bytes: 64                # assumed: as on AIE-ML v2
vector_alignment: 64            # assumed: as on AIE-ML v2
load_units: 2                   # assumed: as on AIE-ML v2
scalar_load_units: 1            # assumed: as on AIE-ML v2
int8_macs: 512                  # assumed: as on AIE-ML v2
sync_bytes: 0                   # documented: mlir-aie starts with the stack
call_cycles: 24                 # assumed: as on AIE-ML v2
lock_cycles: 5                  # assumed: as on AIE-ML v2
core_stream_ports: 1            # assumed: as on AIE-ML v2
core_stream_fifo_words: 0       # assumed: as on AIE-ML v2
core_stream_burst_words: 4      # assumed: as on AIE-ML v2
cascade_path: east_or_south     # assumed: as on AIE-ML v2
cascade_depth: 4                # assumed: as on AIE-ML v2
cascade_cycles: 2               # assumed: as on AIE-ML v2

# Tile DMA
dma_channels: 2                 # assumed: as on AIE-ML v2
dma_descriptors: 16             # assumed: as on AIE-ML v2
dma_read_fifo_words: 24         # assumed: as on AIE-ML v2
dma_write_fifo_words: 32        # assumed: as on AIE-ML v2
packets_wait_for_descriptor: true  # fitted: to mlir-aie's docs/DeadlockModel.md, 8 words on Strix
dma_urgent_words: 2             # assumed: as on AIE-ML v2
dma_turn_losses: 4              # fitted: to Phoenix (xdna-emu); only weighted arbitration uses it
dma_setup_cycles: 4             # assumed: as on AIE-ML v2
dma_gap_cycles: 1               # assumed: as on AIE-ML v2
dma_fifo_threshold_words: 40    # assumed: as on AIE-ML v2
dma_fifo_flush_cycles: 8        # assumed: as on AIE-ML v2

# Stream switches
stream_bits: 64                 # assumed: as on AIE-ML v2
switch_port_cycles: 2           # assumed: as on AIE-ML v2
switch_port_words: 8            # assumed: as on AIE-ML v2
switch_local_cycles: 1          # assumed: as on AIE-ML v2
switch_local_words: 4           # assumed: as on AIE-ML v2
switch_north_links: 6           # assumed: as on AIE-ML v2
switch_south_links: 4           # assumed: as on AIE-ML v2
switch_side_links: 4            # assumed: as on AIE-ML v2
switch_fifos: 1                 # assumed: as on AIE-ML v2
switch_fifo_words: 32           # assumed: as on AIE-ML v2
switch_loopback: same_port      # assumed: as on AIE-ML v2

# PLIO
plio_first_column: 0            # documented: there is no programmable logic
plio_columns: 0                 # documented: there is no programmable logic
plio_inputs: 0                  # documented: there is no programmable logic
plio_outputs: 0                 # documented: there is no programmable logic
plio_fifo_beats: 12             # assumed: unused
plio_crossing_cycles: 4         # assumed: unused

# Memory tiles
memory_tile_bytes: 524288       # assumed: as on AIE-ML v2
memory_tile_banks: 8            # assumed: as on AIE-ML v2
memory_tile_locks: 64           # assumed: as on AIE-ML v2
memory_tile_dma_channels: 6     # assumed: as on AIE-ML v2
memory_tile_dma_descriptors: 48 # assumed: as on AIE-ML v2
memory_tile_dimensions: 4       # assumed: as on AIE-ML v2

# The host sequence
host_launch_cycles: 0           # assumed: left out; xdna-emu saw 25,000 to 32,000 on Phoenix
host_write_cycles: 110          # assumed: as on npu1
host_task_cycles: 1000          # assumed: as on npu1
host_wait_cycles: 0             # assumed: left out; xdna-emu saw about 8,000 in one design

# GMIO
noc_columns: [0, 1, 2, 3, 4, 5, 6, 7] # documented: mlir-aie, target model
gmio_channels: 2                # documented: aie-rt; in each direction
gmio_max_burst: 512             # assumed: as on AIE-ML v2
gmio_outstanding: 16            # assumed: as on npu1

# The NoC and DDR
noc_mhz: 1800                   # assumed
noc_flit_bytes: 16              # documented: AM020, array interface
noc_chop_bytes: 256             # assumed: as on Versal
noc_read_buffer_bytes: 8192     # assumed
noc_chops_in_flight: 64         # assumed: as on Versal
noc_request_ns: 40              # assumed: as on Versal
noc_read_return_ns: 70          # assumed: as on Versal
noc_write_return_ns: 30         # assumed: as on Versal
ddr_ports: 4                    # assumed: as on Versal
ddr_interleave: 4096            # assumed: as on Versal
ddr_scattered_pages: true       # assumed: a PC's operating system puts each page where it likes
ddr_default_controllers: 4      # assumed: a PC spreads every address range over all its channels
ddr:                            # assumed: the controllers
  DDR0: {memory: lpddr5x-8533}  # assumed: it depends on the computer
  DDR1: {memory: lpddr5x-8533}  # assumed: it depends on the computer
  DDR2: {memory: lpddr5x-8533}  # assumed: it depends on the computer
  DDR3: {memory: lpddr5x-8533}  # assumed: it depends on the computer
