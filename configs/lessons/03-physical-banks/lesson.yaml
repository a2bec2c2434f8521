title: Physical and logical banks
intro: >
  The bank that you place a buffer in is a logical one. It is a pair of physical banks, each with its
  own arbiter, and addresses alternate between the two every half vector. A full vector needs both.
  These {kernels/k/cycles/executing} bundles load half a vector from each of two buffers in one logical bank.
question: How many cycles does the core stall?
answer: kernels/k/stall_cycles/memory
explanation: >
  Both pointers start in the even physical bank and move in step, so they meet in the even one, then
  in the odd one, and so on: {kernels/k/stall_cycles/memory} stalls, while the other bank of the pair stands idle.
  Sharing a logical bank is not what costs a cycle. Wanting the same physical bank in the same cycle is.
exercise: The two buffers must stay in one logical bank. Find an address for `k.b` at which they never meet.
may_change: [place]
goals:
  - {figure: kernels/k/stall_cycles/memory, unit: cycles of memory stall}
timeline: true
