// The target is unranked, so no view of it can be derived.
func.func @main(%a: memref<4xf32>, %target: memref<4xf32>) {
  %unranked = memref.cast %target : memref<4xf32> to memref<*xf32>
  %t = memref.alloca() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %unranked : memref<4xf32> to memref<*xf32>
  return
}
