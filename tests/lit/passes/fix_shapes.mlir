// RUN: %run-passes %s --pass='fix shapes' --shape 0=3x4 | FileCheck %s

// CHECK: func.func @main(%arg0: tensor<3x4xf32>) -> tensor<3x4xf32>
// CHECK-NOT: {{\?|cf.assert}}
func.func @main(%x: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %x, %c0 : tensor<?x4xf32>
  %has_rows = arith.cmpi ne, %rows, %c0 : index
  cf.assert %has_rows, "there is no row"
  %empty = tensor.empty(%rows) : tensor<?x4xf32>
  %y = linalg.exp ins(%x : tensor<?x4xf32>) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %y : tensor<?x4xf32>
}
