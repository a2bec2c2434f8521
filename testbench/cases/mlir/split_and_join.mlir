// A memory tile splits each object between two cores, and joins their answers. The second core
// works on a sliding window of two objects.
aie.device(npu2) {
  %shim = aie.tile(0, 0)
  %mem = aie.tile(0, 1)
  %one = aie.tile(0, 2)
  %two = aie.tile(0, 3)
  aie.objectfifo @whole(%shim, {%mem}, 2 : i32) : !aie.objectfifo<memref<96xi16>>
  aie.objectfifo @left(%mem, {%one}, 2 : i32) : !aie.objectfifo<memref<32xi16>>
  aie.objectfifo @right(%mem, {%two}, 2 : i32) : !aie.objectfifo<memref<64xi16>>
  aie.objectfifo.link [@whole] -> [@left, @right] ([] [0, 32])
  aie.objectfifo @low(%one, {%mem}, 2 : i32) : !aie.objectfifo<memref<8xi32>>
  aie.objectfifo @high(%two, {%mem}, 2 : i32) : !aie.objectfifo<memref<24xi32>>
  aie.objectfifo @both(%mem, {%shim}, 2 : i32) : !aie.objectfifo<memref<32xi32>>
  aie.objectfifo.link [@low, @high] -> [@both] ([0, 8] [])
  func.func private @window(memref<64xi16>, memref<64xi16>, memref<24xi32>)
  aie.core(%one) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c6 = arith.constant 6 : index
    %c8 = arith.constant 8 : index
    scf.for %i = %c0 to %c6 step %c1 {
      %x = aie.objectfifo.acquire @left(Consume, 1) : memref<32xi16>
      %y = aie.objectfifo.acquire @low(Produce, 1) : memref<8xi32>
      scf.for %k = %c0 to %c8 step %c1 {
        %narrow = memref.load %x[%k] : memref<32xi16>
        %wide = arith.extsi %narrow : i16 to i32
        memref.store %wide, %y[%k] : memref<8xi32>
      }
      aie.objectfifo.release @left(Consume, 1)
      aie.objectfifo.release @low(Produce, 1)
    }
    aie.end
  }
  aie.core(%two) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c5 = arith.constant 5 : index
    scf.for %i = %c0 to %c5 step %c1 {
      %x:2 = aie.objectfifo.acquire @right(Consume, 2) : memref<64xi16>, memref<64xi16>
      %y = aie.objectfifo.acquire @high(Produce, 1) : memref<24xi32>
      func.call @window(%x#0, %x#1, %y) : (memref<64xi16>, memref<64xi16>, memref<24xi32>) -> ()
      aie.objectfifo.release @right(Consume, 1)
      aie.objectfifo.release @high(Produce, 1)
    }
    aie.end
  }
  aie.runtime_sequence(%a: memref<576xi16>, %b: memref<160xi32>) {
    aiex.npu.dma_memcpy_nd(%a[0, 0, 0, 0][1, 1, 6, 96][0, 0, 96, 1]) {id = 0 : i64, metadata = @whole} : memref<576xi16>
    aiex.npu.dma_memcpy_nd(%b[0, 0, 0, 0][1, 1, 1, 160][0, 0, 0, 1]) {id = 1 : i64, metadata = @both} : memref<160xi32>
    aiex.npu.dma_wait {symbol = @both}
  }
}
