// RUN: %guarded
// RUN: %drop-guard users_take_any_layout
// RUN: not %unguarded 2>&1 | FileCheck %s
// CHECK: error: 'memref.collapse_shape' op

!m = memref<2x2xf32>

// Only a contiguous buffer can be flattened.
func.func @main(%x: f32, %out: memref<2x2xf32, strided<[4, 1]>>) {
  %t = memref.alloc() : !m
  %flat = memref.collapse_shape %t [[0, 1]] : !m into memref<4xf32>
  linalg.fill ins(%x : f32) outs(%flat : memref<4xf32>)
  memref.copy %t, %out : !m to memref<2x2xf32, strided<[4, 1]>>
  memref.dealloc %t : !m
  return
}
