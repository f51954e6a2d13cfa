// RUN: pydps-opt %s | FileCheck %s

// Each live range of %t only copies a buffer back onto itself, so the whole loop goes.
// CHECK: @f(
// CHECK-NEXT: return
func.func @f(%a: memref<4xf32>, %b: memref<4xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %t = memref.alloca() : memref<4xf32>
    memref.copy %a, %t : memref<4xf32> to memref<4xf32>
    memref.copy %t, %a : memref<4xf32> to memref<4xf32>
    memref.copy %b, %t : memref<4xf32> to memref<4xf32>
    memref.copy %t, %b : memref<4xf32> to memref<4xf32>
  }
  return
}
