title: Buffer size against call overhead
intro: >
  A kernel is called once for each buffer. Around the call, its wrapper acquires the lock of each
  buffer, and releases it again. Each of those steps takes {lesson/lock_cycles} cycles, and the call itself adds
  {lesson/call_cycles}. This kernel has an input and an output, its loop takes {kernels/k/cycles_per_call} cycles, and its
  streams are fast enough to keep it busy.
question: How many cycles does an iteration take?
answer: iteration_cycles
explanation: >
  Two acquires, two releases and the call come on top of the loop: {iteration_cycles} cycles, of which only
  {kernels/k/cycles_per_call} do any work. That gives {mb_per_s} MB/s. The overhead is the same for any size, so
  larger buffers spread it thinner. They also take more memory, and the first result comes later.
exercise: Choose `bytes`, a power of two, so that the kernel is fast enough and wastes no memory.
may_change: [params.bytes]
goals:
  - {figure: mb_per_s, unit: MB/s, least: true}
  - {figure: lesson/buffer_bytes, unit: bytes of buffers}
adf: |
  dimensions(k.in[0]) = {32};    // in elements, here of four bytes
iron: |
  tile_type = np.ndarray[(32,), np.dtype[np.int32]]
  x = ObjectFifo(tile_type, name="x")
choices:
  - text: 512 bytes
    set: "params.bytes=512"
  - text: 1024 bytes
    set: "params.bytes=1024"
  - text: 2048 bytes
    set: "params.bytes=2048"
  - text: 4096 bytes
    set: "params.bytes=4096"
