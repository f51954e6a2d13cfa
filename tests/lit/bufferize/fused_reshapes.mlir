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
