title: Reading a compiled loop
intro: >
  So far the programs were written by hand. A real kernel comes compiled, and its listing tells the
  same things. Operations that are joined by semicolons form one bundle. `vlda` and `vldb` load a
  vector, each through its own unit and from the pointer in brackets; `vmul` and `vmac` multiply, and
  `vst` stores. A load takes several cycles to arrive, so the compiler starts loading some bundles
  before it multiplies. This call has {kernels/k/cycles/executing} bundles, and `a` and `b` share a bank.
question: How many cycles does the core stall? Count the bundles that load twice.
answer: kernels/k/stall_cycles/memory
explanation: >
  Each pass of the outer loop has sixteen bundles with two loads, eight before the hardware loop and
  eight in it, and each loses a cycle: {kernels/k/stall_cycles/memory} in all, and {kernels/k/cycles_per_call} for the call. The stores
  have their bundles to themselves, but a store reaches memory some cycles after its bundle. By then
  the next pass is loading, so `c` must be apart from both. `aiestall kernel` does this counting for
  any compiled file.
exercise: End the stalls, without causing new ones.
may_change: [place]
goals:
  - {figure: kernels/k/stall_cycles/memory, unit: cycles of memory stall}
adf: |
  // Vitis writes each core's listing to Work/aie/COLUMN_ROW/Release/COLUMN_ROW.lst.
  source(k) = "matmul.cc";
iron: |
  matmul = Kernel("matmul", "mm.o", [a_type, b_type, c_type])
  # llvm-objdump -d mm.o prints the listing.
