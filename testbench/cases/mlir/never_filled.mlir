// The first core takes room in @middle, and forgets to hand the object over.
aie.device(npu2) {
  %shim = aie.tile(0, 0)
  %first = aie.tile(0, 2)
  %second = aie.tile(0, 3)
  aie.objectfifo @middle(%first, {%second}, 2 : i32) : !aie.objectfifo<memref<16xi32>>
  aie.objectfifo @out(%second, {%shim}, 2 : i32) : !aie.objectfifo<memref<16xi32>>
  aie.core(%first) {
    %made = aie.objectfifo.acquire @middle(Produce, 1) : memref<16xi32>
    aie.end
  }
  aie.core(%second) {
    %x = aie.objectfifo.acquire @middle(Consume, 1) : memref<16xi32>
    %y = aie.objectfifo.acquire @out(Produce, 1) : memref<16xi32>
    aie.objectfifo.release @middle(Consume, 1)
    aie.objectfifo.release @out(Produce, 1)
    aie.end
  }
  aie.runtime_sequence(%b: memref<16xi32>) {
    %task = aiex.dma_configure_task_for @out {
      aie.dma_bd(%b : memref<16xi32>, 0, 16)
      aie.end
    } {issue_token = true}
    aiex.dma_start_task(%task)
    aiex.dma_await_task(%task)
  }
}
