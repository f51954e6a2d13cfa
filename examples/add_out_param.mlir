// The add of add_tosa.mlir with an out-param, which it fills by a copy.
#id = affine_map<(i, j) -> (i, j)>
func.func @add(%a: memref<2x3xbf16>, %b: memref<2x3xbf16>, %out: memref<2x3xbf16>) {
  %sum = memref.alloc() {alignment = 64 : i64} : memref<2x3xbf16>
  linalg.generic {indexing_maps = [#id, #id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%a, %b : memref<2x3xbf16>, memref<2x3xbf16>) outs(%sum : memref<2x3xbf16>) {
  ^bb0(%x: bf16, %y: bf16, %unused: bf16):
    %s = arith.addf %x, %y : bf16
    linalg.yield %s : bf16
  }
  memref.copy %sum, %out : memref<2x3xbf16> to memref<2x3xbf16>
  memref.dealloc %sum : memref<2x3xbf16>
  return
}
