# docs/devices.md explains each key, and the marks beside the figures.
version: 1
name: npu1
description: Ryzen AI Phoenix and Hawk Point, AIE-ML

# The array
mhz: 1800                       # measured: ignite-xdna, on Phoenix; it varies with the power level
columns: 4                      # documented: mlir-aie, target model
rows: 4                         # documented: mlir-aie, target model
memory_tile_rows: 1             # documented: mlir-aie, target model
side_neighbour: west            # documented: AM020, tile architecture

# Data memory
memory_bytes: 65536             # documented: AM020, memory module
banks: 8                        # documented: AM020, memory module
bank_width_bytes: 16            # documented: AM020, memory module
bank_interleave: 2              # documented: AM020, memory module
arbitration: weighted           # fitted: the best of the three on Phoenix (docs/accuracy.md)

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
sync_bytes: 0                   # documented: mlir-aie starts with the stack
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
dma_read_fifo_words: 12         # measured: xdna-emu: a transfer of 256 words ends after 244 cycles
dma_write_fifo_words: 16        # measured: xdna-emu: back-pressure rises after 15 cycles
dma_urgent_words: 1             # fitted: to Phoenix; round_robin does not use it
dma_turn_losses: 4              # fitted: to Phoenix (xdna-emu); only weighted arbitration uses it
dma_setup_cycles: 4             # assumed: xdna-emu's model
dma_gap_cycles: 1               # measured: xdna-emu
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
plio_first_column: 0            # documented: there is no programmable logic
plio_columns: 0                 # documented: there is no programmable logic
plio_inputs: 0                  # documented: there is no programmable logic
plio_outputs: 0                 # documented: there is no programmable logic
plio_fifo_beats: 12             # assumed: unused
plio_crossing_cycles: 4         # assumed: unused

# Memory tiles
memory_tile_bytes: 524288       # documented: AM020, memory tile
memory_tile_banks: 16           # documented: the same
memory_tile_locks: 64           # documented: the same
memory_tile_dma_channels: 6     # documented: the same; in each direction
memory_tile_dma_descriptors: 48 # documented: the same
memory_tile_dimensions: 4       # documented: the same

# The host sequence
host_launch_cycles: 0           # assumed: left out; xdna-emu saw 25,000 to 32,000 on Phoenix
host_write_cycles: 110          # measured: 100 in xdna-emu, 131 in ignite-xdna
host_task_cycles: 1000          # measured: 975 in xdna-emu, 1,040 in ignite-xdna; a lower bound
host_wait_cycles: 0             # assumed: left out; xdna-emu saw about 8,000 in one design

# GMIO
noc_columns: [0, 1, 2, 3]       # documented: mlir-aie, target model
gmio_channels: 2                # documented: aie-rt; in each direction
gmio_max_burst: 256             # assumed: as on Versal
gmio_outstanding: 16            # fitted: to a word a cycle on Phoenix (xdna-emu)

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
