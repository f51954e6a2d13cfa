// The add of add_tosa.mlir, bufferized. It returns its allocation.
#id = affine_map<(i, j) -> (i, j)>
func.func @add(%a: memref<2x3xbf16>, %b: memref<2x3xbf16>) -> memref<2x3xbf16> {
  %sum = memref.alloc() {alignment = 64 : i64} : memref<2x3xbf16>
  linalg.generic {indexing_maps = [#id, #id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%a, %b : memref<2x3xbf16>, memref<2x3xbf16>) outs(%sum : memref<2x3xbf16>) {
  ^bb0(%x: bf16, %y: bf16, %unused: bf16):
    %s = arith.addf %x, %y : bf16
    linalg.yield %s : bf16
  }
  return %sum : memref<2x3xbf16>
}
