# docs/devices.md explains each key, and the marks beside the figures.
version: 1
name: de5net
description: Terasic DE5-Net, an FPGA board with two DDR3 controllers, and no array

# Time
mhz: 1000                       # assumed: only the unit in which time is reported

# The NoC and DDR
noc_mhz: 400                    # assumed: fast enough never to be the limit
noc_flit_bytes: 64              # documented: Intel's custom platform guide
noc_chop_bytes: 1024            # documented: the same: bursts of 16
noc_read_buffer_bytes: 65536    # assumed: enough for the latency
noc_chops_in_flight: 64         # assumed
noc_request_ns: 400             # assumed: with the next, Intel's nominal 240 cycles
noc_read_return_ns: 500         # assumed: the same
noc_write_return_ns: 100        # assumed
ddr_ports: 4                    # assumed: masters take turns by the column
ddr_interleave: 1024            # documented: Intel's custom platform guide
ddr:                            # documented: the controllers
  DDR0: {memory: ddr3-1600}     # documented: the board's manual, as quoted in Altera's forum
  DDR1: {memory: ddr3-1600}     # documented: the board's manual, as quoted in Altera's forum
