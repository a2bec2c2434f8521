title: Why unrolling further loses bandwidth
intro: >
  A loop in programmable logic reads DDR through one port, which moves one beat of its `bits` in
  a clock at most. Unrolling it makes it want more bytes in each
  clock, but the larger circuit closes timing at a lower clock. Unrolled moderately, this loop reads
  {solved/io/loader/bandwidth_mb_per_s} MB/s. Here it is unrolled four times as far.
question: How many MB/s does it read now?
answer: io/loader/bandwidth_mb_per_s
explanation: >
  Less than before. The port moves one beat a clock however much the loop wants, so the loop is served in
  only {io/loader/occupancy_percent} % of its clocks and stalls in the rest. The DRAM is not to blame: a controller runs at
  {ddr/ddr0/percent_of_peak} % of its peak. Once the port is full, all that more unrolling does is lower the clock.
exercise: Find the `unroll` that reads fastest.
may_change: [params.unroll]
goals:
  - {figure: io/loader/bandwidth_mb_per_s, unit: MB/s, least: true}
adf: |
  // The loop itself is HLS. The graph's own way into DDR has a burst length and a bandwidth:
  input_gmio::create("loader", 256, 1000);
iron: |
  # An NPU has no programmable logic. Its shim DMA reads DDR, in the runtime sequence:
  rt.fill(of_in.prod(), tensor)
choices:
  - text: unroll 16 times
    set: "params.unroll=16"
  - text: unroll 32 times
    set: "params.unroll=32"
  - text: unroll 64 times
    set: "params.unroll=64"
  - text: unroll 96 times
    set: "params.unroll=96"
