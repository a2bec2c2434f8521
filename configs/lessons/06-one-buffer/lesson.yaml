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
adf: |
  // In the kernel's C++:
  int32 __aie_dm_resource_a* lower = (int32 __aie_dm_resource_a*)x;
iron: |
  // The kernel is C++ here too, with the same annotation:
  int32_t __aie_dm_resource_a* lower = (int32_t __aie_dm_resource_a*)x;
choices:
  - text: resource a on the first load
    set: "functions.butterfly.program=[{loop: 64, schedule: [load x resource=a, load upper, mac, mac]}]"
  - text: resource a on both
    set: "functions.butterfly.program=[{loop: 64, schedule: [load x resource=a, load upper resource=a, mac, mac]}]"
  - text: resources a and b
    set: "functions.butterfly.program=[{loop: 64, schedule: [load x resource=a, load upper resource=b, mac, mac]}]"
