// First-generation locks and a route by hand. A host program would release `start`.
module {
  %from = aie.tile(3, 2)
  %by = aie.tile(4, 2)
  %to = aie.tile(4, 3)
  %source = aie.buffer(%from) {sym_name = "source"} : memref<16x32xi32>
  %sink = aie.buffer(%to) {sym_name = "sink"} : memref<512xi32>
  %start = aie.lock(%from, 6) {sym_name = "start"}
  %done = aie.lock(%to, 7)
  aie.switchbox(%from) { aie.connect<DMA : 0, East : 2> }
  aie.switchbox(%by) { aie.connect<West : 2, North : 1> }
  aie.switchbox(%to) { aie.connect<South : 1, DMA : 1> }
  aie.mem(%from) {
    %0 = aie.dma_start("MM2S", 0, ^send, ^stop)
  ^send:
    aie.use_lock(%start, "Acquire", 1)
    aie.dma_bd(%source : memref<16x32xi32>, 0, 512)
    aie.use_lock(%start, "Release", 0)
    aie.next_bd ^stop
  ^stop:
    aie.end
  }
  aie.mem(%to) {
    %0 = aie.dma_start("S2MM", 1, ^take, ^stop)
  ^take:
    aie.use_lock(%done, "Acquire", 0)
    aie.dma_bd(%sink : memref<512xi32>, 0, 512)
    aie.use_lock(%done, "Release", 1)
    aie.next_bd ^stop
  ^stop:
    aie.end
  }
}
