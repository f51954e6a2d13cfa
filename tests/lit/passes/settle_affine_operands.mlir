// RUN: %run-passes %s --pass='settle affine operands' | FileCheck %s

// CHECK: memref.dim
// CHECK-NEXT: affine.for
func.func @f(%a: memref<?xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 2 {
    %n = memref.dim %a, %c0 : memref<?xf32>
    affine.store %x, %a[symbol(%n) - 1] : memref<?xf32>
  }
  return
}
