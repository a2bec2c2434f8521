// Eight objects of 64 words pass through one core. lowered.mlir is the same, with locks and descriptors.
aie.device(npu1) {
  %shim = aie.tile(0, 0)
  %t = aie.tile(0, 2)
  aie.objectfifo @in(%shim, {%t}, 2 : i32) : !aie.objectfifo<memref<64xi32>>
  aie.objectfifo @out(%t, {%shim}, 2 : i32) : !aie.objectfifo<memref<64xi32>>
  func.func private @work(memref<64xi32>, memref<64xi32>)
  aie.core(%t) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %passes = arith.constant 4294967295 : index
    scf.for %i = %c0 to %passes step %c1 {
      %v = aie.objectfifo.acquire @in(Consume, 1) : !aie.objectfifosubview<memref<64xi32>>
      %x = aie.objectfifo.subview.access %v[0] : !aie.objectfifosubview<memref<64xi32>> -> memref<64xi32>
      %y = aie.objectfifo.acquire @out(Produce, 1) : memref<64xi32>
      func.call @work(%x, %y) : (memref<64xi32>, memref<64xi32>) -> ()
      aie.objectfifo.release @in(Consume, 1)
      aie.objectfifo.release @out(Produce, 1)
    }
    aie.end
  }
  aie.runtime_sequence(%a: memref<512xi32>, %b: memref<512xi32>) {
    aiex.npu.dma_memcpy_nd(%a[0, 0, 0, 0][1, 1, 1, 512][0, 0, 0, 1]) {id = 0 : i64, metadata = @in} : memref<512xi32>
    aiex.npu.dma_memcpy_nd(%b[0, 0, 0, 0][1, 1, 1, 512][0, 0, 0, 1]) {id = 1 : i64, metadata = @out} : memref<512xi32>
    aiex.npu.dma_wait {symbol = @out}
  }
}
