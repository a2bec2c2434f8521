title: A cascade behind a stream
intro: >
  A cascade passes partial sums straight from one core to the next. In this chain `tail` spends
  {kernels/tail/stall_cycles/cascade} of the run's {cycles} cycles in cascade stalls.
question: Which kernel or port sets the pace? Give its name.
answer: bottleneck
explanation: >
  A stall shows where time is lost, not why. `tail` waits for `head`, but `head` itself spends
  {kernels/head/stall_cycles/stream} cycles waiting for its input stream, which brings {io/source/mb_per_s} MB/s. In
  the stall tables each cascade stall names that stream stall under Related Stalls. Follow such links
  until you reach someone who does not wait.
exercise: An iteration takes {iteration_cycles} cycles. Speed it up by changing only a port's `bits`.
may_change: [io.*.bits]
goals:
  - {figure: iteration_cycles, unit: cycles an iteration}
timeline: true
adf: |
  source = input_plio::create("source", plio_32_bits, "data/in.txt", 250);
  connect<cascade>(head.out[0], tail.in[0]);
iron: |
  # An NPU has no PLIO; its data comes from DDR. In the lower-level API, a cascade is:
  cascade_flow(head_tile, tail_tile)
choices:
  - text: source with 64 bits
    set: "io.source.bits=64"
  - text: source with 128 bits
    set: "io.source.bits=128"
  - text: sink with 64 bits
    set: "io.sink.bits=64"
