title: Neighbouring kernels
intro: >
  Kernels on neighbouring tiles hand a buffer over in place, with no DMA: `first` writes one half while
  `second` reads the other. Neither has a conflict with itself. Left alone, the pair would end an
  iteration every {solved/iteration_cycles} cycles, the wrapper's locks included.
question: How many cycles does an iteration take here?
answer: iteration_cycles
explanation: >
  The halves share a bank, and a pipeline uses both at once, so the two cores take turns at it. `first`
  loses {kernels/first/stall_cycles/memory} cycles and `second` {kernels/second/stall_cycles/memory}. A test of either
  kernel by itself would have shown no stall at all.
exercise: Part the two cores. Mind that `second` also reads its taps in every cycle.
may_change: [place]
goals:
  - {figure: kernels/first/stall_cycles/memory, unit: cycles of memory stall in first}
  - {figure: kernels/second/stall_cycles/memory, unit: cycles of memory stall in second}
  - {figure: iteration_cycles, unit: cycles an iteration}
timeline: true
