// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// CHECK: memref.alloc() {{.*}} : memref<4xf32, 1>
// >>> branch_in_another_space([1, 2, 3, 4], False)
// [-1.0, -2.0, -3.0, -4.0]
func.func @branch_in_another_space(%a: tensor<4xf32>, %p: i1) -> tensor<4xf32> {
  %s = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<4xf32>
  %r = scf.if %p -> tensor<4xf32> {
    %e = linalg.exp ins(%a : tensor<4xf32>) outs(%s : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %e : tensor<4xf32>
  } else {
    %e = linalg.negf ins(%a : tensor<4xf32>) outs(%s : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %e : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}
