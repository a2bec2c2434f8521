title: Ping-pong against DMA
intro: >
  An input buffer has two halves. While the core reads the ping, a DMA channel fills the pong, and then
  they swap. Locks keep them out of each other's half. This kernel has one load in each of its bundles,
  so by itself a call takes {solved/kernels/k/cycles_per_call} cycles. Both halves lie in one bank.
question: Whom does the core lose cycles to? Say `nobody`, `self` or `dma`.
answer: conflicts/0/against
explanation: >
  Locks guard buffers, not banks. The DMA gathers stream words until it has a bank's width of them,
  and then asks the same arbiter as the core. Each of those visits takes a cycle from the core:
  {kernels/k/stall_cycles/memory} in {kernels/k/calls} calls, so that a call takes
  {kernels/k/cycles_per_call} cycles on average. The DMA hardly notices when it loses, since a small
  FIFO lets its stream go on.
exercise: Place the halves so that the core never meets the DMA.
may_change: [place]
goals:
  - {figure: kernels/k/stall_cycles/memory, unit: cycles of memory stall}
timeline: true
adf: |
  location<buffer>(k.in[0]) = {bank(24, 0, 0), bank(24, 0, 0)};    // the ping, and the pong
iron: |
  x = ObjectFifo(line_type, name="x", depth=2)    # a ping and a pong
