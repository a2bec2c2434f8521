// Each time that the host opens `go`, the core sends as many objects of 16 words as `count` says.
aie.device(npu2) @gated {
  %shim = aie.tile(0, 0)
  %t = aie.tile(0, 2)
  %count = aie.buffer(%t) {address = 4096 : i32, sym_name = "count"} : memref<1xi32>
  %go = aie.lock(%t, 5) {init = 0 : i32, sym_name = "go"}
  aie.objectfifo @out(%t, {%shim}, 2 : i32) : !aie.objectfifo<memref<16xi32>>
  func.func private @fill(memref<16xi32>)
  aie.core(%t) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = arith.constant 4294967295 : index
    scf.for %round = %c0 to %rounds step %c1 {
      aie.use_lock(%go, AcquireGreaterEqual, 1)
      %word = memref.load %count[%c0] : memref<1xi32>
      %objects = arith.index_cast %word : i32 to index
      scf.for %i = %c0 to %objects step %c1 {
        %y = aie.objectfifo.acquire @out(Produce, 1) : memref<16xi32>
        func.call @fill(%y) : (memref<16xi32>) -> ()
        aie.objectfifo.release @out(Produce, 1)
      }
    }
    aie.end
  }
  aie.runtime_sequence @send(%b: memref<4096xi32>) {
    // SEQUENCE
  }
}
