// RUN: %guarded
// RUN: %drop-guard sizes_agree
// RUN: not %unguarded 2>&1 | FileCheck %s
// CHECK: error: 'memref.copy' op

!m = memref<?xf32>

// The branch for 5 elements is never taken, and would not verify on 4.
func.func @main(%x: f32, %five: memref<5xf32>, %n: index, %out: memref<4xf32>) {
  %c5 = arith.constant 5 : index
  %t = memref.alloc(%n) : !m
  linalg.fill ins(%x : f32) outs(%t : !m)
  %is_five = arith.cmpi eq, %n, %c5 : index
  scf.if %is_five {
    memref.copy %five, %t : memref<5xf32> to !m
  }
  memref.copy %t, %out : !m to memref<4xf32>
  memref.dealloc %t : !m
  return
}
