// RUN: %run-passes %s --patterns=copy-removal --pass='respell copy nests' | FileCheck %s

// The first nest can go. The second cannot, so it stays a loop.
// CHECK: memref.copy %arg0, %alloc
// CHECK: affine.for
// CHECK-NOT: memref.copy
func.func @f(%a: memref<4xf32>, %i: index) -> (f32, f32) {
  %t = memref.alloc() : memref<4xf32>
  %far = memref.alloca() : memref<4xf32, 1>
  affine.for %j = 0 to 4 {
    %x = affine.load %a[%j] : memref<4xf32>
    affine.store %x, %t[%j] : memref<4xf32>
  }
  affine.for %j = 0 to 4 {
    %x = affine.load %a[%j] : memref<4xf32>
    affine.store %x, %far[%j] : memref<4xf32, 1>
  }
  %y = memref.load %t[%i] : memref<4xf32>
  %z = memref.load %far[%i] : memref<4xf32, 1>
  return %y, %z : f32, f32
}
