title: A frame in a memory tile
intro: >
  From AIE-ML on, a row of memory tiles lies between the shim and the cores. They have no core: one
  DMA channel writes a shared buffer and another reads it, each a word a cycle. Locks let the reader
  start only when the whole frame is there, and the writer only when it has all been read. The kernel
  needs just {kernels/k/cycles_per_call} cycles for a frame.
question: About how many cycles does an iteration take?
answer: iteration_cycles
explanation: >
  Writing and reading take turns, so each frame costs about twice its words. The run has
  {iteration_cycles}, a little less, since each DMA's small FIFO moves a few words during the other's turn.
  The kernel's own ping and pong do not help, since the hold-up lies before them.
  Unlike a kernel's port, a shared buffer is single unless you ask for more.
exercise: Let the memory tile take a frame in while it gives one out, with no more memory than that needs.
may_change: [shared_buffers.frame.depth, place]
goals:
  - {figure: iteration_cycles, unit: cycles an iteration}
  - {figure: lesson/buffer_bytes, unit: bytes of buffers}
adf: |
  frame = shared_buffer<int32>::create({4096}, 1, 1);    // one writer, and one reader
  num_buffers(frame) = 1;
iron: |
  fill = ObjectFifo(frame_type, name="fill", depth=1)
  feed = fill.cons().forward(name="feed")    # through a memory tile
