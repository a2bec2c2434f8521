// Hangs: a broadcast to a receiver that has too few buffers for what it puts off
aie.device(npu1_1col) {
  %shim = aie.tile(0, 0)
  %reducer = aie.tile(0, 2)
  %scaler = aie.tile(0, 3)
  aie.objectfifo @rows(%shim, {%reducer, %scaler}, [2, 2, 2]) : !aie.objectfifo<memref<256xi32>>
  aie.objectfifo @peak(%reducer, {%scaler}, 1 : i32) : !aie.objectfifo<memref<1xi32>>
  aie.objectfifo @scaled(%scaler, {%shim}, 2 : i32) : !aie.objectfifo<memref<256xi32>>
  func.func private @track_peak(memref<256xi32>, memref<1xi32>)
  func.func private @divide(memref<256xi32>, memref<1xi32>, memref<256xi32>)
  aie.core(%reducer) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %peak = aie.objectfifo.acquire @peak(Produce, 1) : memref<1xi32>
    scf.for %i = %c0 to %c4 step %c1 {
      %row = aie.objectfifo.acquire @rows(Consume, 1) : memref<256xi32>
      func.call @track_peak(%row, %peak) : (memref<256xi32>, memref<1xi32>) -> ()
      aie.objectfifo.release @rows(Consume, 1)
    }
    aie.objectfifo.release @peak(Produce, 1)
    aie.end
  }
  aie.core(%scaler) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %peak = aie.objectfifo.acquire @peak(Consume, 1) : memref<1xi32>
    scf.for %i = %c0 to %c4 step %c1 {
      %row = aie.objectfifo.acquire @rows(Consume, 1) : memref<256xi32>
      %out = aie.objectfifo.acquire @scaled(Produce, 1) : memref<256xi32>
      func.call @divide(%row, %peak, %out) : (memref<256xi32>, memref<1xi32>, memref<256xi32>) -> ()
      aie.objectfifo.release @rows(Consume, 1)
      aie.objectfifo.release @scaled(Produce, 1)
    }
    aie.objectfifo.release @peak(Consume, 1)
    aie.end
  }
  aie.runtime_sequence(%in: memref<1024xi32>, %out: memref<1024xi32>) {
    aiex.npu.dma_memcpy_nd(%in[0, 0, 0, 0][1, 1, 1, 1024][0, 0, 0, 1]) {id = 0 : i64, metadata = @rows} : memref<1024xi32>
    aiex.npu.dma_memcpy_nd(%out[0, 0, 0, 0][1, 1, 1, 1024][0, 0, 0, 1]) {id = 1 : i64, metadata = @scaled} : memref<1024xi32>
    aiex.npu.dma_wait {symbol = @scaled}
  }
}
