// Two channels send a packet each through one arbiter. The first is taken only after the second.
aie.device(npu1) {
  %from = aie.tile(0, 2)
  %to = aie.tile(0, 3)
  %data = aie.buffer(%from) {sym_name = "data"} : memref<256xi32>
  %first = aie.buffer(%to) {sym_name = "first"} : memref<256xi32>
  %second = aie.buffer(%to) {sym_name = "second"} : memref<512xi32>
  %arrived = aie.lock(%to, 0) {sym_name = "arrived"}
  %done = aie.lock(%to, 1) {sym_name = "done"}
  aie.switchbox(%from) {
    %one = aie.amsel<3> (0)
    %two = aie.amsel<3> (1)
    aie.masterset(North : 0, %one)
    aie.masterset(North : 1, %two)
    aie.packet_rules(DMA : 0) { aie.rule(31, 1, %one) }
    aie.packet_rules(DMA : 1) { aie.rule(31, 2, %two) }
  }
  aie.switchbox(%to) {
    %one = aie.amsel<0> (0)
    %two = aie.amsel<1> (0)
    aie.masterset(DMA : 0, %one)
    aie.masterset(DMA : 1, %two)
    aie.packet_rules(South : 0) { aie.rule(31, 1, %one) }
    aie.packet_rules(South : 1) { aie.rule(31, 2, %two) }
  }
  aie.mem(%from) {
    %0 = aie.dma(MM2S, 0) {loop = false} [{
      aie.dma_bd(%data : memref<256xi32>) {packet = #aie.packet_info<pkt_type = 0, pkt_id = 1>}
    }]
    %1 = aie.dma(MM2S, 1) {loop = false, repeat_count = 1 : i32} [{
      aie.dma_bd(%data : memref<256xi32>) {packet = #aie.packet_info<pkt_type = 0, pkt_id = 2>}
    }]
    aie.end
  }
  aie.mem(%to) {
    %0 = aie.dma(S2MM, 0) {loop = false} [{
      aie.use_lock(%arrived, AcquireGreaterEqual)
      aie.dma_bd(%first : memref<256xi32>)
      aie.use_lock(%done, Release)
    }]
    %1 = aie.dma(S2MM, 1) {loop = false} [{
      aie.dma_bd(%second : memref<512xi32>)
      aie.use_lock(%arrived, Release)
    }]
    aie.end
  }
  aie.core(%to) {
    aie.use_lock(%done, AcquireGreaterEqual)
    aie.end
  }
}
