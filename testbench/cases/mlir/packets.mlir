// Two tiles send four packets of 256 words each into one channel of a third.
aie.device(npu1) {
  %left = aie.tile(0, 2)
  %middle = aie.tile(1, 2)
  %right = aie.tile(2, 2)
  %a = aie.buffer(%left) {sym_name = "a"} : memref<256xi32>
  %b = aie.buffer(%right) {sym_name = "b"} : memref<256xi32>
  %all = aie.buffer(%middle) {sym_name = "all"} : memref<2048xi32>
  aie.packet_flow(1) {
    aie.packet_source<%left, DMA : 0>
    aie.packet_dest<%middle, DMA : 0>
  }
  aie.packet_flow(2) {
    aie.packet_source<%right, DMA : 0>
    aie.packet_dest<%middle, DMA : 0>
  }
  aie.mem(%left) {
    %0 = aie.dma_start(MM2S, 0, ^send, ^stop, repeat_count = 3)
  ^send:
    aie.dma_bd_packet(0, 1)
    aie.dma_bd(%a : memref<256xi32>)
    aie.next_bd ^stop
  ^stop:
    aie.end
  }
  aie.mem(%right) {
    %0 = aie.dma_start(MM2S, 0, ^send, ^stop, repeat_count = 3)
  ^send:
    aie.dma_bd(%b : memref<256xi32>) {packet = #aie.packet_info<pkt_type = 0, pkt_id = 2>}
    aie.next_bd ^stop
  ^stop:
    aie.end
  }
  aie.mem(%middle) {
    %0 = aie.dma(S2MM, 0) {loop = false} [{
      aie.dma_bd(%all : memref<2048xi32>)
    }]
    aie.end
  }
}
