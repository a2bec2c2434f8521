// Three cores in a row. The last also takes the first one's input, which has to wait for the others.
aie.device(npu2) {
  %shim = aie.tile(0, 0)
  %first = aie.tile(0, 2)
  %second = aie.tile(0, 3)
  %last = aie.tile(0, 4)
  func.func private @work()
  aie.objectfifo @in(%shim, {%first, %last}, 2 : i32) : !aie.objectfifo<memref<1024xi32>>
  aie.objectfifo @ab(%first, {%second}, 2 : i32) : !aie.objectfifo<memref<1024xi32>>
  aie.objectfifo @bc(%second, {%last}, 2 : i32) : !aie.objectfifo<memref<1024xi32>>
  aie.objectfifo @out(%last, {%shim}, 2 : i32) : !aie.objectfifo<memref<1024xi32>>
  aie.core(%first) {
    affine.for %object = 0 to 64 {
      %x = aie.objectfifo.acquire @in(Consume, 1) : memref<1024xi32>
      %y = aie.objectfifo.acquire @ab(Produce, 1) : memref<1024xi32>
      func.call @work() : () -> ()
      aie.objectfifo.release @in(Consume, 1)
      aie.objectfifo.release @ab(Produce, 1)
    }
    aie.end
  }
  aie.core(%second) {
    affine.for %object = 0 to 64 {
      %x = aie.objectfifo.acquire @ab(Consume, 1) : memref<1024xi32>
      %y = aie.objectfifo.acquire @bc(Produce, 1) : memref<1024xi32>
      func.call @work() : () -> ()
      aie.objectfifo.release @ab(Consume, 1)
      aie.objectfifo.release @bc(Produce, 1)
    }
    aie.end
  }
  aie.core(%last) {
    affine.for %object = 0 to 64 {
      %x = aie.objectfifo.acquire @bc(Consume, 1) : memref<1024xi32>
      %skipped = aie.objectfifo.acquire @in(Consume, 1) : memref<1024xi32>
      %y = aie.objectfifo.acquire @out(Produce, 1) : memref<1024xi32>
      func.call @work() : () -> ()
      aie.objectfifo.release @bc(Consume, 1)
      aie.objectfifo.release @in(Consume, 1)
      aie.objectfifo.release @out(Produce, 1)
    }
    aie.end
  }
  aie.runtime_sequence(%a: memref<65536xi32>, %b: memref<65536xi32>) {
    aiex.npu.dma_memcpy_nd(%a[0, 0, 0, 0][1, 1, 1, 65536][0, 0, 0, 1]) {id = 0 : i64, metadata = @in} : memref<65536xi32>
    aiex.npu.dma_memcpy_nd(%b[0, 0, 0, 0][1, 1, 1, 65536][0, 0, 0, 1]) {id = 1 : i64, metadata = @out} : memref<65536xi32>
    aiex.npu.dma_wait {symbol = @out}
  }
}
