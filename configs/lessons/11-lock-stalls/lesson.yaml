title: Lock stalls
intro: >
  A buffer has one user at a time, and a lock says who. The DMA holds it while it fills its
  {lesson/buffer_bytes} bytes, four bytes a cycle, and the core holds it during its call of
  {kernels/k/cycles_per_call} cycles. This port has a `depth` of one, so there is a ping and no pong.
question: About how many cycles does an iteration take?
answer: iteration_cycles
explanation: >
  The core and the DMA take turns, so an iteration is the sum of their times, and a few cycles to hand
  the lock over: {iteration_cycles} in all.
  The core spends {kernels/k/stall_cycles/lock} of the run's {cycles} cycles waiting for the lock, in the wrapper around its
  kernel. A lock stall always means that somebody else is not done yet. Here that somebody could
  have worked meanwhile, if it had had a buffer to work in.
exercise: Let the DMA and the core work at the same time.
may_change: [functions.total.ports.in.depth, kernels.k.ports.in.depth, place]
goals:
  - {figure: iteration_cycles, unit: cycles an iteration}
adf: |
  single_buffer(k.in[0]);    // without this line, a port has a ping and a pong
iron: |
  x = ObjectFifo(line_type, name="x", depth=1)
  line = x_cons.acquire(1)    # in the worker: this is where it stalls
  x_cons.release(1)
