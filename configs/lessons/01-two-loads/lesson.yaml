title: Two loads in one bank
intro: >
  A core issues one bundle a cycle, and a bundle may hold two loads. Its tile's memory is cut into
  {lesson/banks} banks of {lesson/bank_bytes} bytes, which are numbered from zero, and a bank serves
  one access a cycle. This kernel issues {kernels/k/cycles/executing} bundles,
  each with a load from `a` and one from `b`. Both lie in the same bank.
question: How many cycles does the call take?
answer: kernels/k/cycles_per_call
explanation: >
  The bank serves one of the loads, and the whole core waits for the other. So every bundle takes a
  second cycle: {kernels/k/cycles/executing} cycles of work, and {kernels/k/stall_cycles/memory} of memory
  stall. The compiler's schedule shows none of this, since it does not know where the buffers will lie.
exercise: Change `place` so that both loads are served at once. The call then takes {solved/kernels/k/cycles_per_call} cycles.
may_change: [place]
goals:
  - {figure: kernels/k/stall_cycles/memory, unit: cycles of memory stall}
timeline: true
adf: |
  location<parameter>(k.param[0]) = bank(24, 0, 0);    // column, row, bank
  not_equal(location<parameter>(k.param[0]), location<parameter>(k.param[1]));
iron: |
  # IRON names no bank. Its allocator takes the largest buffer first, and deals them out to the banks.
  Worker(core_fn, [a.cons(), b.cons(), add], allocation_scheme="bank-aware")
