// A memory tile keeps the header of the host's packet, and sends it on as the first word of its data.
aie.device(npu2) {
  %shim = aie.tile(0, 0)
  %memory = aie.tile(0, 1)
  %low = aie.tile(0, 2)
  %high = aie.tile(0, 3)
  %packet = aie.buffer(%memory) {sym_name = "packet"} : memref<65xi32>
  %at_high = aie.buffer(%high) {sym_name = "at_high"} : memref<64xi32>
  %received = aie.lock(%memory, 0) {sym_name = "received"}
  aie.packet_flow(0) { aie.packet_source<%shim, DMA : 0> aie.packet_dest<%memory, DMA : 0> } {keep_pkt_header = true}
  aie.packet_flow(1) { aie.packet_source<%shim, DMA : 0> aie.packet_dest<%memory, DMA : 0> } {keep_pkt_header = true}
  aie.packet_flow(0) { aie.packet_source<%memory, DMA : 0> aie.packet_dest<%low, DMA : 0> }
  aie.packet_flow(1) { aie.packet_source<%memory, DMA : 0> aie.packet_dest<%high, DMA : 0> }
  aie.memtile_dma(%memory) {
    %0 = aie.dma(S2MM, 0) [{
      aie.dma_bd(%packet : memref<65xi32>)
      aie.use_lock(%received, Release)
    }]
    %1 = aie.dma(MM2S, 0) [{
      aie.use_lock(%received, AcquireGreaterEqual)
      aie.dma_bd(%packet : memref<65xi32>)
    }]
    aie.end
  }
  aie.runtime_sequence(%x: memref<64xi32>) {
    %send = aiex.dma_configure_task(%shim, MM2S, 0) {
      aie.dma_bd(%x : memref<64xi32>) {packet = #aie.packet_info<pkt_type = 0, pkt_id = 1>}
      aie.end
    }
    %take = aiex.dma_configure_task(%high, S2MM, 0) {
      aie.dma_bd(%at_high : memref<64xi32>)
      aie.end
    } {issue_token = true}
    aiex.dma_start_task(%take)
    aiex.dma_start_task(%send)
    aiex.dma_await_task(%take)
  }
}
