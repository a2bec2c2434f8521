// One channel sends a packet to each of two tiles. The first receiver is not ready for its packet.
aie.device(npu1) {
  %source = aie.tile(0, 2)
  %slow = aie.tile(0, 3)
  %quick = aie.tile(0, 4)
  %data = aie.buffer(%source) {sym_name = "data"} : memref<256xi32>
  %late = aie.buffer(%slow) {sym_name = "late"} : memref<256xi32>
  %early = aie.buffer(%quick) {sym_name = "early"} : memref<256xi32>
  %go = aie.lock(%slow, 0) {sym_name = "go"}
  %arrived = aie.lock(%quick, 0) {sym_name = "arrived"}
  func.func private @prepare()
  aie.packet_flow(4) {
    aie.packet_source<%source, DMA : 0>
    aie.packet_dest<%slow, DMA : 0>
  }
  aie.packet_flow(5) {
    aie.packet_source<%source, DMA : 0>
    aie.packet_dest<%quick, DMA : 0>
  }
  aie.mem(%source) {
    %0 = aie.dma(MM2S, 0) {loop = false} [{
      aie.dma_bd(%data : memref<256xi32>) {packet = #aie.packet_info<pkt_type = 0, pkt_id = 4>}
    }, {
      aie.dma_bd(%data : memref<256xi32>) {packet = #aie.packet_info<pkt_type = 0, pkt_id = 5>}
    }]
    aie.end
  }
  aie.mem(%slow) {
    %0 = aie.dma(S2MM, 0) {loop = false} [{
      aie.use_lock(%go, AcquireGreaterEqual)
      aie.dma_bd(%late : memref<256xi32>)
    }]
    aie.end
  }
  aie.mem(%quick) {
    %0 = aie.dma(S2MM, 0) {loop = false} [{
      aie.dma_bd(%early : memref<256xi32>)
      aie.use_lock(%arrived, Release)
    }]
    aie.end
  }
  aie.core(%slow) {
    func.call @prepare() : () -> ()
    aie.use_lock(%go, Release)
    aie.end
  }
  aie.core(%quick) {
    aie.use_lock(%arrived, AcquireGreaterEqual)
    aie.end
  }
}
