title: The stack as a party
intro: >
  When the compiler runs out of registers, it spills them to the stack. The stack lies in the core's
  system memory, which takes room in a bank like any buffer. Here `a` and `b` are well apart, but each
  pass also spills a vector and loads it back. The program has {kernels/k/cycles/executing} bundles in all.
question: How many cycles does the core stall?
answer: kernels/k/stall_cycles/memory
explanation: >
  The spill shares a bundle with the load from `a`, and the stack shares its bank, so each pass loses a
  cycle. The reload costs nothing, since no other access is in its bundle. No line of the C++ shows a
  spill. In a stall table it appears as `system`, with a number and an offset.
exercise: End the stalls by moving `k.system` alone.
may_change: [place.k.system]
goals:
  - {figure: kernels/k/stall_cycles/memory, unit: cycles of memory stall}
timeline: true
adf: |
  stack_size(k) = 1024;
  location<stack>(k) = bank(24, 0, 0);
iron: |
  # The stack starts at address 0, so a larger one pushes the buffers of bank 0 along.
  Worker(core_fn, [a.cons(), b.cons(), spiller], stack_size=1024)
