title: Physical and logical banks
intro: >
  The bank that you place a buffer in is a logical one. It is a pair of physical banks, each with its
  own arbiter, and addresses alternate between the two every {lesson/bank_width} bytes, which is half a
  vector. A full vector needs both.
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
adf: |
  location<parameter>(k.param[1]) = address(24, 0, 0x0800);    // column, row, address
iron: |
  # IRON's Python gives no addresses. In the lowered MLIR they stand on each buffer:
  %b = aie.buffer(%tile) {address = 2048 : i32, sym_name = "b"} : memref<256xi32>
choices:
  - text: k.b at 0x0800
    set: "place.k.b={address: 0x0800}"
  - text: k.b at 0x0810
    set: "place.k.b={address: 0x0810}"
  - text: k.b at 0x0820
    set: "place.k.b={address: 0x0820}"
  - text: k.b at 0x1000
    set: "place.k.b={address: 0x1000}"
