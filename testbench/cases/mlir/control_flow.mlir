// Every kind of control flow, around calls that can be counted. The host sets the first loop's bound.
aie.device(npu1) {
  %shim = aie.tile(0, 0)
  %t = aie.tile(0, 3)
  %next = aie.tile(1, 3)
  %bounds = aie.buffer(%t) {sym_name = "bounds"} : memref<4xi32>
  aie.objectfifo @out(%next, {%shim}, 1 : i32) : !aie.objectfifo<memref<4xi32>>
  aie.cascade_flow(%t, %next)
  func.func private @even()
  func.func private @odd()
  func.func private @doubling()
  func.func private @third()
  func.func private @branched()
  aie.core(%t) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c100 = arith.constant 100 : index
    %given = memref.load %bounds[%c1] : memref<4xi32>
    %n = arith.index_cast %given : i32 to index
    %sum = scf.for %i = %c0 to %n step %c1 iter_args(%total = %c0) -> (index) {
      %rest = arith.remui %i, %c2 : index
      %is_even = arith.cmpi eq, %rest, %c0 : index
      scf.if %is_even {
        func.call @even() : () -> ()
      } else {
        func.call @odd() : () -> ()
      }
      %phase = arith.remui %i, %c3 : index
      scf.index_switch %phase
      case 2 {
        func.call @third() : () -> ()
        scf.yield
      }
      default {
        scf.yield
      }
      %more = arith.addi %total, %c2 : index
      scf.yield %more : index
    }
    %power = scf.while (%p = %c1) : (index) -> index {
      %small = arith.cmpi slt, %p, %c100 : index
      scf.condition(%small) %p : index
    } do {
    ^body(%q: index):
      func.call @doubling() : () -> ()
      %twice = arith.muli %q, %c2 : index
      scf.yield %twice : index
    }
    cf.br ^head(%c0 : index)
  ^head(%k: index):
    %goes_on = arith.cmpi slt, %k, %sum : index
    cf.cond_br %goes_on, ^pass, ^exit
  ^pass:
    func.call @branched() : () -> ()
    %k1 = arith.addi %k, %c1 : index
    cf.br ^head(%k1 : index)
  ^exit:
    %value = arith.constant dense<0> : vector<16xi32>
    aie.put_cascade(%value : vector<16xi32>)
    aie.end
  }
  aie.core(%next) {
    %value = aie.get_cascade() : vector<16xi32>
    %y = aie.objectfifo.acquire @out(Produce, 1) : memref<4xi32>
    aie.objectfifo.release @out(Produce, 1)
    aie.end
  }
  aie.runtime_sequence(%b: memref<4xi32>) {
    aiex.npu.rtp_write(@bounds, 1, 1001)
    aiex.npu.dma_memcpy_nd(%b[0, 0, 0, 0][1, 1, 1, 4][0, 0, 0, 1]) {id = 1 : i64, metadata = @out} : memref<4xi32>
    aiex.npu.dma_wait {symbol = @out}
  }
}
