// One call of the Strix matrix multiply, with the buffers of its slower half, and no DMA beside it.
aie.device(npu2) {
  %t = aie.tile(0, 2)
  %c = aie.buffer(%t) {sym_name = "c", address = 3328 : i32} : memref<64x48xf32>
  %a = aie.buffer(%t) {sym_name = "a", address = 27904 : i32} : memref<64x64xbf16>
  %b = aie.buffer(%t) {sym_name = "b", address = 44288 : i32} : memref<64x48xbf16>
  func.func private @"333c4d33_matmul_bf16_f32"(memref<64x64xbf16>, memref<64x48xbf16>, memref<64x48xf32>)
  aie.core(%t) {
    func.call @"333c4d33_matmul_bf16_f32"(%a, %b, %c) : (memref<64x64xbf16>, memref<64x48xbf16>, memref<64x48xf32>) -> ()
    aie.end
  }
}
