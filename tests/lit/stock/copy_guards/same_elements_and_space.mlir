// RUN: %guarded
// RUN: %drop-guard same_elements_and_space
// RUN: not %unguarded 2>&1 | FileCheck %s
// CHECK: error: 'linalg.fill' op

// The copy widens each element. tests/lit/stock/copies_kept.mlir has another memory space.
func.func @main(%x: f32, %out: memref<4xf64>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  linalg.copy ins(%t : memref<4xf32>) outs(%out : memref<4xf64>)
  memref.dealloc %t : memref<4xf32>
  return
}
