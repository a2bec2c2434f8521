// Eight objects of 64 words pass through one core. fifos.mlir is the same, with object FIFOs.
aie.device(npu1) {
  %shim = aie.tile(0, 0)
  %t = aie.tile(0, 2)
  %x0 = aie.buffer(%t) {sym_name = "x0"} : memref<64xi32>
  %x1 = aie.buffer(%t) {sym_name = "x1"} : memref<64xi32>
  %y0 = aie.buffer(%t) {sym_name = "y0"} : memref<64xi32>
  %y1 = aie.buffer(%t) {sym_name = "y1"} : memref<64xi32>
  %x_room = aie.lock(%t, 0) {init = 2 : i32, sym_name = "x_room"}
  %x_full = aie.lock(%t, 1) {init = 0 : i32, sym_name = "x_full"}
  %y_room = aie.lock(%t, 2) {init = 2 : i32, sym_name = "y_room"}
  %y_full = aie.lock(%t, 3) {init = 0 : i32, sym_name = "y_full"}
  func.func private @work(memref<64xi32>, memref<64xi32>) attributes {link_with = "work.o"}
  aie.flow(%shim, DMA : 0, %t, DMA : 0)
  aie.flow(%t, DMA : 0, %shim, DMA : 0)
  aie.shim_dma_allocation @in(%shim, MM2S, 0)
  aie.shim_dma_allocation @out(%shim, S2MM, 0)
  aie.mem(%t) {
    %0 = aie.dma_start(S2MM, 0, ^ping, ^send)
  ^ping:
    aie.use_lock(%x_room, AcquireGreaterEqual, 1)
    aie.dma_bd(%x0 : memref<64xi32>, 0, 64)
    aie.use_lock(%x_full, Release, 1)
    aie.next_bd ^pong
  ^pong:
    aie.use_lock(%x_room, AcquireGreaterEqual, 1)
    aie.dma_bd(%x1 : memref<64xi32>, 0, 64)
    aie.use_lock(%x_full, Release, 1)
    aie.next_bd ^ping
  ^send:
    %1 = aie.dma_start(MM2S, 0, ^first, ^stop)
  ^first:
    aie.use_lock(%y_full, AcquireGreaterEqual, 1)
    aie.dma_bd(%y0 : memref<64xi32>, 0, 64)
    aie.use_lock(%y_room, Release, 1)
    aie.next_bd ^second
  ^second:
    aie.use_lock(%y_full, AcquireGreaterEqual, 1)
    aie.dma_bd(%y1 : memref<64xi32>, 0, 64)
    aie.use_lock(%y_room, Release, 1)
    aie.next_bd ^first
  ^stop:
    aie.end
  }
  aie.core(%t) {
    cf.br ^again
  ^again:
    aie.use_lock(%x_full, AcquireGreaterEqual, 1)
    aie.use_lock(%y_room, AcquireGreaterEqual, 1)
    func.call @work(%x0, %y0) : (memref<64xi32>, memref<64xi32>) -> ()
    aie.use_lock(%x_room, Release, 1)
    aie.use_lock(%y_full, Release, 1)
    aie.use_lock(%x_full, AcquireGreaterEqual, 1)
    aie.use_lock(%y_room, AcquireGreaterEqual, 1)
    func.call @work(%x1, %y1) : (memref<64xi32>, memref<64xi32>) -> ()
    aie.use_lock(%x_room, Release, 1)
    aie.use_lock(%y_full, Release, 1)
    cf.br ^again
  }
  aie.runtime_sequence(%a: memref<512xi32>, %b: memref<512xi32>) {
    aiex.npu.dma_memcpy_nd(%a[0, 0, 0, 0][1, 1, 1, 512][0, 0, 0, 1]) {id = 0 : i64, metadata = @in} : memref<512xi32>
    aiex.npu.dma_memcpy_nd(%b[0, 0, 0, 0][1, 1, 1, 512][0, 0, 0, 1]) {id = 1 : i64, metadata = @out} : memref<512xi32>
    aiex.npu.dma_wait {symbol = @out}
  }
}
