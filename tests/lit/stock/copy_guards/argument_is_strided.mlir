// RUN: %guarded
// RUN: %drop-guard argument_is_strided
// RUN: %unguarded
// RUN: not grep -q linalg.fill %t.unguarded

// A linalg op takes an unranked buffer for a scalar, so the fill would seem dead.
func.func @main(%x: f32, %out: memref<*xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<*xf32>
  memref.dealloc %t : memref<4xf32>
  return
}
