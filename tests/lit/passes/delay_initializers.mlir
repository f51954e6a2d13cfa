// RUN: %run-passes %s --pass='delay initializers' --workspace | FileCheck %s

// The fill waits for the first op that needs it.
// CHECK: linalg.log
// CHECK-NEXT: linalg.fill
// CHECK-NEXT: linalg.dot
!m = memref<4xf32>
func.func @f(%a: !m, %b: !m, %x: f32) -> f32 {
  %sum = memref.alloc() : memref<f32>
  linalg.fill ins(%x : f32) outs(%sum : memref<f32>)
  linalg.exp ins(%a : !m) outs(%a : !m)
  linalg.log ins(%b : !m) outs(%b : !m)
  linalg.dot ins(%a, %b : !m, !m) outs(%sum : memref<f32>)
  %y = memref.load %sum[] : memref<f32>
  return %y : f32
}
