title: A conflict inside one buffer
intro: >
  An FFT stage reads the lower and the upper half of one buffer through two pointers. `schedule` packs
  the ops as the compiler does, each into the earliest bundle with a free slot. The two `mac`s need a
  bundle each, so the loop is scheduled for {kernels/k/cycles/executing} cycles.
question: How many cycles does the call take?
answer: kernels/k/cycles_per_call
explanation: >
  The compiler takes two pointers for two banks, and puts both loads in a pass's first bundle, though the
  second has a free slot. That costs {kernels/k/stall_cycles/memory} cycles, and moving the buffer only moves the conflict.

  The cure is a virtual resource, `__aie_dm_resource_a` in C++. Accesses with the same resource never
  share a bundle.
exercise: Annotate the loads with `resource=a`, so that the stall goes and the loop gets no longer.
may_change: [functions.butterfly.program]
goals:
  - {figure: kernels/k/stall_cycles/memory, unit: cycles of memory stall}
  - {figure: kernels/k/cycles_per_call, unit: cycles a call}
timeline: true
