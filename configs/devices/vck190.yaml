# docs/devices.md explains each key, and the marks beside the figures.
version: 1
name: vck190
description: VC1902 (VCK190, VCK5000), first-generation AIE

# The array
mhz: 1250                       # documented: DS957, speed grade -2M
columns: 50                     # documented: mlir-aie, target model
rows: 8                         # documented: mlir-aie, target model
memory_tile_rows: 0             # documented: mlir-aie, target model
side_neighbour: checkerboard    # documented: AM009, interfaces

# Data memory
memory_bytes: 32768             # documented: AM009, memory module
banks: 8                        # documented: AM009, memory module
bank_width_bytes: 16            # documented: AM009, memory module
bank_interleave: 2              # documented: AM009, memory module
arbitration: round_robin        # documented: AM009, memory module
conflict_holds_next_bundle: true  # fitted: to aiesimulator's profile of one kernel (docs/model.md)

# Locks
lock_kind: binary               # documented: AM009
locks: 16                       # documented: AM009, memory module
lock_max_value: 1               # documented: AM009

# The core
vector_bytes: 32                # documented: AM009, interfaces
vector_alignment: 16            # documented: UG1079, tile interface
load_units: 2                   # documented: AM009, interfaces
scalar_load_units: 2            # documented: llvm-aie
int8_macs: 128                  # documented: UG1079, vector processing unit
sync_bytes: 32                  # documented: UG1076, memory stall analysis
call_cycles: 24                 # fitted: with four lock operations, to a wrapper of 52 cycles (Vitis-Tutorials)
lock_cycles: 7                  # documented: XD100, interfaces; that it is each operation is assumed
core_stream_ports: 2            # documented: AM009, interfaces; in each direction
core_stream_fifo_words: 4       # assumed: AM009 has the FIFO, but not its depth
core_stream_burst_words: 4      # documented: AM009, interfaces
cascade_path: snake             # documented: UG1079; that row 0 runs east is assumed
cascade_depth: 4                # documented: AM009, interfaces
cascade_cycles: 2               # assumed

# Tile DMA
dma_channels: 2                 # documented: AM009; in each direction
dma_descriptors: 16             # documented: aie-rt
dma_read_fifo_words: 12         # assumed: as measured on Phoenix
dma_write_fifo_words: 16        # assumed: as measured on Phoenix
dma_urgent_words: 1             # fitted: to Phoenix; round_robin does not use it
dma_turn_losses: 4              # fitted: to Phoenix (xdna-emu); only weighted arbitration uses it
dma_setup_cycles: 4             # assumed: xdna-emu's model
dma_gap_cycles: 1               # assumed: as measured on Phoenix
dma_fifo_threshold_words: 40    # documented: UG1079 and UG1603, DMA FIFO
dma_fifo_flush_cycles: 8        # assumed
dma_fifo_max_words: 8188        # documented: UG1079, FIFO constraint

# Stream switches
stream_bits: 32                 # documented: AM009
switch_port_cycles: 2           # documented: AM009, stream switch buffering and latency
switch_port_words: 4            # documented: the same
switch_local_cycles: 2          # documented: the same
switch_local_words: 4           # documented: the same
switch_north_links: 6           # documented: aie-rt
switch_south_links: 4           # documented: aie-rt
switch_side_links: 4            # documented: aie-rt
switch_fifos: 2                 # documented: AM009, stream switch
switch_fifo_words: 16           # documented: the same
switch_loopback: any            # documented: AM009: a full crossbar

# PLIO
plio_first_column: 6            # documented: UG1079, shim constraint
plio_columns: 39                # documented: AM009; that they are contiguous is assumed
plio_inputs: 8                  # documented: AM009; 64-bit channels in a column
plio_outputs: 6                 # documented: the same
plio_fifo_beats: 12             # documented: AM009; that an entry is a beat is assumed
plio_crossing_cycles: 4         # assumed
plio_register_mhz: 156          # assumed: an eighth of the array's clock; Vitis's --pl-register-threshold sets it
plio_registered_wide_inputs: 78 # measured: Vitis 2023.2 refuses more, with AIE-PRE-MAPPER-11

# GMIO
noc_columns: [2, 3, 6, 7, 10, 11, 18, 19, 26, 27, 34, 35, 42, 43, 46, 47] # documented: mlir-aie, target model
gmio_channels: 2                # documented: aie-rt; in each direction
gmio_max_burst: 256             # documented: UG1079
gmio_outstanding: 4             # fitted: to one GMIO kernel's throughput (Vitis-Tutorials)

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
ddr:                            # documented: the controllers
  DDR0: {memory: ddr4-3200, address_map: 16R-7C-2B-2BG-3C} # documented: AMD's board file and base platform
  DDR1: {memory: lpddr4-3900}   # documented: AMD's board file
  DDR2: {memory: lpddr4-3900}   # documented: AMD's board file
