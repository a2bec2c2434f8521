// Matrices are multiplied on one core, by a kernel in assembly
// A real build names the kernel's object in link_with; aiestall reads the assembly as well.
module {
  aie.device(npu1_1col) {
    %shim = aie.tile(0, 0)
    %worker = aie.tile(0, 2)
    func.func private @matmul(memref<64x64xi16>, memref<64x32xi16>, memref<64x32xi32>) attributes {link_with = "iron_matmul.s"}
    aie.objectfifo @a(%shim, {%worker}, 2 : i32) : !aie.objectfifo<memref<64x64xi16>>
    aie.objectfifo @b(%shim, {%worker}, 2 : i32) : !aie.objectfifo<memref<64x32xi16>>
    aie.objectfifo @c(%worker, {%shim}, 2 : i32) : !aie.objectfifo<memref<64x32xi32>>
    %core = aie.core(%worker) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %forever = arith.constant 9223372036854775807 : index
      scf.for %i = %c0 to %forever step %c1 {
        %a = aie.objectfifo.acquire @a(Consume, 1) : memref<64x64xi16>
        %b = aie.objectfifo.acquire @b(Consume, 1) : memref<64x32xi16>
        %c = aie.objectfifo.acquire @c(Produce, 1) : memref<64x32xi32>
        func.call @matmul(%a, %b, %c) : (memref<64x64xi16>, memref<64x32xi16>, memref<64x32xi32>) -> ()
        aie.objectfifo.release @a(Consume, 1)
        aie.objectfifo.release @b(Consume, 1)
        aie.objectfifo.release @c(Produce, 1)
      }
      aie.end
    }
    aie.runtime_sequence(%x: memref<65536xi16>, %y: memref<32768xi16>, %z: memref<32768xi32>) {
      aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 1, 1, 65536][0, 0, 0, 1]) {id = 0 : i64, metadata = @a} : memref<65536xi16>
      aiex.npu.dma_memcpy_nd(%y[0, 0, 0, 0][1, 1, 1, 32768][0, 0, 0, 1]) {id = 1 : i64, metadata = @b} : memref<32768xi16>
      aiex.npu.dma_memcpy_nd(%z[0, 0, 0, 0][1, 1, 1, 32768][0, 0, 0, 1]) {id = 2 : i64, metadata = @c} : memref<32768xi32>
      aiex.npu.dma_wait {symbol = @c}
    }
  }
}
