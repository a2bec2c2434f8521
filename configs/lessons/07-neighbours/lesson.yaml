title: Neighbouring kernels
intro: >
  Kernels on neighbouring tiles hand a buffer over in place, with no DMA: `first` writes one half while
  `second` reads the other. Neither has a conflict with itself. Left alone, the pair would end an
  iteration every {solved/iteration_cycles} cycles, the wrapper's locks included.
question: Whom does `first` lose cycles to? Give the name of a kernel, or say `nobody`.
answer: conflicts/0/rival
explanation: >
  The halves share a bank, and a pipeline uses both at once, so the two cores take turns at it. `first`
  loses {kernels/first/stall_cycles/memory} cycles and `second` {kernels/second/stall_cycles/memory},
  and an iteration takes {iteration_cycles} cycles. A test of either
  kernel by itself would have shown no stall at all.
exercise: Part the two cores. Mind that `second` also reads its taps in every cycle.
may_change: [place]
goals:
  - {figure: kernels/first/stall_cycles/memory, unit: cycles of memory stall in first}
  - {figure: kernels/second/stall_cycles/memory, unit: cycles of memory stall in second}
  - {figure: iteration_cycles, unit: cycles an iteration}
timeline: true
adf: |
  connect(first.out[0], second.in[0]);
  location<buffer>(first.out[0]) = {bank(24, 1, 0), bank(24, 1, 0)};
iron: |
  x = ObjectFifo(block_type, name="x", depth=2)    # with no DMA, if the two are neighbours
  Worker(produce, [x.prod()], placement=Tile(0, 2))
  Worker(consume, [x.cons()], placement=Tile(0, 3))
