// No pattern of MLIR carries a size through these ops.

// RUN: pydps-opt %s --shape 0=1x3 --shape 1=2x3 | FileCheck %s
// RUN: pydps check %s --shape 0=1x3 --shape 1=2x3

// CHECK: func.func @main(
// CHECK-SAME: memref<3x3xf32> {pydps.result = 0
// CHECK-SAME: memref<2xf32> {pydps.result = 1
// CHECK-SAME: memref<3x2xf32> {pydps.result = 2
// CHECK-SAME: memref<2x3xf32> {pydps.result = 3
func.func @main(%x: tensor<?x?xf32>, %y: tensor<?x?xf32>, %value: f32)
    -> (tensor<?x?xf32>, tensor<?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %y, %c0 : tensor<?x?xf32>
  %columns = tensor.dim %y, %c1 : tensor<?x?xf32>
  %both = tensor.concat dim(0) %x, %y : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %splat = tensor.splat %value[%rows] : tensor<?xf32>
  %shape = tensor.from_elements %columns, %rows : tensor<2xindex>
  %reshaped = tensor.reshape %y(%shape) : (tensor<?x?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  %room = bufferization.alloc_tensor(%rows, %columns) : tensor<?x?xf32>
  %copy = bufferization.materialize_in_destination %y in %room : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  return %both, %splat, %reshaped, %copy : tensor<?x?xf32>, tensor<?xf32>, tensor<?x?xf32>, tensor<?x?xf32>
}
