// The chain may fill the buffer twice, and the core never gives the room back.
aie.device(npu1) {
  %shim = aie.tile(0, 0)
  %t = aie.tile(0, 2)
  %x = aie.buffer(%t) {sym_name = "x"} : memref<256xi32>
  %room = aie.lock(%t, 0) {init = 2 : i32, sym_name = "room"}
  %full = aie.lock(%t, 1) {init = 0 : i32, sym_name = "full"}
  aie.flow(%shim, DMA : 0, %t, DMA : 0)
  aie.shim_dma_allocation @in(%shim, MM2S, 0)
  aie.mem(%t) {
    %0 = aie.dma(S2MM, 0) [{
      aie.use_lock(%room, AcquireGreaterEqual)
      aie.dma_bd(%x : memref<256xi32>)
      aie.use_lock(%full, Release)
    }]
    aie.end
  }
  aie.core(%t) {
    cf.br ^again
  ^again:
    aie.use_lock(%full, AcquireGreaterEqual)
    cf.br ^again
  }
  aie.runtime_sequence(%a: memref<1024xi32>) {
    aiex.npu.dma_memcpy_nd(%a[0, 0, 0, 0][1, 1, 1, 1024][0, 0, 0, 1]) {id = 0 : i64, issue_token = true, metadata = @in} : memref<1024xi32>
    aiex.npu.dma_wait {symbol = @in}
  }
}
