// With one row, these slices have two axes of size 1. The last must still be the one that goes.

// RUN: pydps-opt %s --shape 0=1x7x3 --shape 1=1x7x3 | FileCheck %s
// RUN: pydps check %s --shape 0=1x7x3 --shape 1=1x7x3
// CHECK: @main({{.*}} memref<1x7xf32> {pydps.result = 0
func.func @main(%x: tensor<?x?x3xf32>, %y: tensor<?x?x3xf32>) -> (tensor<?x?xf32>, tensor<?x?x3xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %x, %c0 : tensor<?x?x3xf32>
  %columns = tensor.dim %x, %c1 : tensor<?x?x3xf32>
  %square = arith.mulf %x, %x : tensor<?x?x3xf32>
  %plane = tensor.extract_slice %square[0, 0, 2] [%rows, %columns, 1] [1, 1, 1] : tensor<?x?x3xf32> to tensor<?x?xf32>
  %twice = arith.addf %plane, %plane : tensor<?x?xf32>
  %updated = tensor.insert_slice %twice into %y[0, 0, 1] [%rows, %columns, 1] [1, 1, 1] : tensor<?x?xf32> into tensor<?x?x3xf32>
  return %plane, %updated : tensor<?x?xf32>, tensor<?x?x3xf32>
}
