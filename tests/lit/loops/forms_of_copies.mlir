// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not='memref.{{alloc|copy}}'
// RUN: pydps check %s %t

// CHECK-LABEL: func.func @before_an_elementwise_op(
// CHECK-NOT: scf.for
func.func @before_an_elementwise_op(%arg0: memref<4xf32>, %arg1: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %alloc = memref.alloc() : memref<4xf32>
  scf.for %arg2 = %c0 to %c4 step %c1 {
    %0 = memref.load %arg0[%arg2] : memref<4xf32>
    memref.store %0, %alloc[%arg2] : memref<4xf32>
  }
  linalg.mul ins(%alloc, %alloc : memref<4xf32>, memref<4xf32>) outs(%arg1 : memref<4xf32>)
  memref.dealloc %alloc : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @tiled(
// CHECK: affine.for
// CHECK-NOT: .for
func.func @tiled(%arg0: memref<8xf32>, %arg1: memref<8xf32>) {
  %alloc = memref.alloc() : memref<8xf32>
  affine.for %arg2 = 0 to 8 step 4 {
    affine.for %arg3 = 0 to 4 {
      %0 = affine.load %arg0[%arg2 + %arg3] : memref<8xf32>
      affine.store %0, %alloc[%arg2 + %arg3] : memref<8xf32>
    }
  }
  affine.for %arg2 = 0 to 8 {
    %0 = affine.load %alloc[-%arg2 + 7] : memref<8xf32>
    affine.store %0, %arg1[%arg2] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @two_streams(
// CHECK: affine.for
// CHECK-NOT: .for
func.func @two_streams(%arg0: memref<4xf32>, %arg1: memref<4xf32>, %arg2: memref<4xf32>) {
  %alloc = memref.alloc() : memref<4xf32>
  %alloc_0 = memref.alloc() : memref<4xf32>
  affine.for %arg3 = 0 to 4 {
    %0 = affine.load %arg0[%arg3] : memref<4xf32>
    affine.store %0, %alloc[%arg3] : memref<4xf32>
    %1 = affine.load %arg1[%arg3] : memref<4xf32>
    affine.store %1, %alloc_0[%arg3] : memref<4xf32>
  }
  affine.for %arg3 = 0 to 4 {
    %0 = affine.load %alloc[-%arg3 + 3] : memref<4xf32>
    %1 = affine.load %alloc_0[-%arg3 + 3] : memref<4xf32>
    %2 = arith.addf %0, %1 : f32
    affine.store %2, %arg2[%arg3] : memref<4xf32>
  }
  return
}

// CHECK-LABEL: func.func @vectorized(
// CHECK: affine.for
// CHECK-NOT: .for
func.func @vectorized(%arg0: memref<8xf32>, %arg1: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %alloc = memref.alloc() : memref<8xf32>
  scf.for %arg2 = %c0 to %c8 step %c4 {
    %0 = vector.load %arg0[%arg2] : memref<8xf32>, vector<4xf32>
    vector.store %0, %alloc[%arg2] : memref<8xf32>, vector<4xf32>
  }
  affine.for %arg2 = 0 to 8 {
    %0 = affine.load %alloc[-%arg2 + 7] : memref<8xf32>
    affine.store %0, %arg1[%arg2] : memref<8xf32>
  }
  return
}
