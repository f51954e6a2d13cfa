// RUN: pydps-opt %s --fuse-elementwise -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// MLIR cannot lower an expansion into two dynamic sizes.
// CHECK-NOT: memref.expand_shape
// >>> collapse_dynamic([[0, 0, 0], [0, 0, 0]], [[1, 2], [3, 4], [5, 6]])
// [2.0, 3.0, 4.0, 5.0, 6.0, 7.0]
func.func @collapse_dynamic(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>) -> tensor<?xf32> {
  %p = math.exp %a : tensor<?x?xf32>
  %c = tensor.collapse_shape %p [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %d = tensor.collapse_shape %b [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %r = arith.addf %c, %d : tensor<?xf32>
  return %r : tensor<?xf32>
}

// >>> lent_slice(m := zeros(4), [1, 2]); m.tolist()
// [0.0, 1.0, 2.0, 0.0]
func.func @lent_slice(%m: memref<4xf32>, %a: tensor<2xf32>) {
  %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %d = tensor.extract_slice %t[1][2][1] : tensor<4xf32> to tensor<2xf32>
  %r = bufferization.materialize_in_destination %a in %d : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}
