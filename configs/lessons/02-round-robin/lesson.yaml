title: Round-robin among three
intro: >
  A core also reaches the memories of its neighbours. Here three cores each make
  {kernels/north/cycles/executing} loads, one a cycle, all from one bank of the middle tile. The bank's
  arbiter is round-robin: whoever was served last goes to the back of the queue.
question: How many cycles does the call of the last core to finish take?
answer: kernels/north/cycles_per_call
explanation: >
  The bank is busy in every cycle, and the three take turns, so each is served in every third. Nobody
  starves and nobody is favoured, not even the tile's own core: the calls take
  {kernels/middle/cycles_per_call}, {kernels/south/cycles_per_call} and {kernels/north/cycles_per_call}
  cycles. No kernel has a conflict with itself, so reading one kernel's code would never show this.
exercise: Keep all three tables in the middle tile, and let every core run at full speed.
may_change: [place]
goals:
  - {figure: kernels/south/stall_cycles/memory, unit: stall cycles in south}
  - {figure: kernels/middle/stall_cycles/memory, unit: stall cycles in middle}
  - {figure: kernels/north/stall_cycles/memory, unit: stall cycles in north}
timeline: true
adf: |
  location<kernel>(north) = tile(24, 2);
  location<parameter>(north.param[0]) = bank(24, 1, 0);    // in the neighbour's memory
iron: |
  Worker(read, [data.cons()], placement=Tile(0, 4))    # IRON counts rows from the shim
  # An ObjectFifo between two neighbours lies in a memory that both reach.
