// Two vectors from the host are added on one core, through object FIFOs
module {
  aie.device(npu1_1col) {
    %shim = aie.tile(0, 0)
    %worker = aie.tile(0, 2)
    func.func private @add(memref<1024xi32>, memref<1024xi32>, memref<1024xi32>) attributes {link_with = "add.o"}
    aie.objectfifo @a(%shim, {%worker}, 2 : i32) : !aie.objectfifo<memref<1024xi32>>
    aie.objectfifo @b(%shim, {%worker}, 2 : i32) : !aie.objectfifo<memref<1024xi32>>
    aie.objectfifo @sum(%worker, {%shim}, 2 : i32) : !aie.objectfifo<memref<1024xi32>>
    %core = aie.core(%worker) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %forever = arith.constant 9223372036854775807 : index
      scf.for %i = %c0 to %forever step %c1 {
        %a = aie.objectfifo.acquire @a(Consume, 1) : memref<1024xi32>
        %b = aie.objectfifo.acquire @b(Consume, 1) : memref<1024xi32>
        %sum = aie.objectfifo.acquire @sum(Produce, 1) : memref<1024xi32>
        func.call @add(%a, %b, %sum) : (memref<1024xi32>, memref<1024xi32>, memref<1024xi32>) -> ()
        aie.objectfifo.release @a(Consume, 1)
        aie.objectfifo.release @b(Consume, 1)
        aie.objectfifo.release @sum(Produce, 1)
      }
      aie.end
    }
    aie.runtime_sequence(%x: memref<16384xi32>, %y: memref<16384xi32>, %z: memref<16384xi32>) {
      aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 1, 1, 16384][0, 0, 0, 1]) {id = 0 : i64, metadata = @a} : memref<16384xi32>
      aiex.npu.dma_memcpy_nd(%y[0, 0, 0, 0][1, 1, 1, 16384][0, 0, 0, 1]) {id = 1 : i64, metadata = @b} : memref<16384xi32>
      aiex.npu.dma_memcpy_nd(%z[0, 0, 0, 0][1, 1, 1, 16384][0, 0, 0, 1]) {id = 2 : i64, metadata = @sum} : memref<16384xi32>
      aiex.npu.dma_wait {symbol = @sum}
    }
  }
}
