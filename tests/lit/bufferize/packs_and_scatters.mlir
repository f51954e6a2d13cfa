// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not='tensor<'
// RUN: pydps check %s %t

// CHECK-LABEL: func.func @padded_pack(
// CHECK-NOT: memref.{{alloc|copy}}
// >>> padded_pack([[1, 2, 3], [4, 5, 6]], 9.0)
// [[[1.0, 2.0], [4.0, 5.0]], [[3.0, 9.0], [6.0, 9.0]]]
func.func @padded_pack(%a: tensor<2x3xf32>, %pad: f32) -> tensor<2x2x2xf32> {
  %e = tensor.empty() : tensor<2x2x2xf32>
  %p = linalg.pack %a padding_value(%pad : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %e : tensor<2x3xf32> -> tensor<2x2x2xf32>
  return %p : tensor<2x2x2xf32>
}

// CHECK-LABEL: func.func @unpack_a_partial_tile(
// CHECK-NOT: memref.{{alloc|copy}}
// >>> unpack_a_partial_tile([[[1, 2], [4, 5]], [[3, 9], [6, 9]]])
// [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]
func.func @unpack_a_partial_tile(%p: tensor<2x2x2xf32>) -> tensor<2x3xf32> {
  %e = tensor.empty() : tensor<2x3xf32>
  %a = linalg.unpack %p outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %e : tensor<2x2x2xf32> -> tensor<2x3xf32>
  return %a : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @scatter_columns(
// CHECK-NOT: memref.alloc
// CHECK: memref.copy
// CHECK-NOT: memref.{{alloc|copy}}
// >>> scatter_columns([[7, 8], [9, 10]], [[1, 2, 3], [4, 5, 6]])
// [[9.0, 2.0, 7.0], [10.0, 5.0, 8.0]]
func.func @scatter_columns(%columns: tensor<2x2xf32>, %table: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %at = arith.constant dense<[[2], [0]]> : tensor<2x1xi32>
  %r = tensor.scatter %columns into %table[%at] scatter_dims([1]) unique : (tensor<2x2xf32>, tensor<2x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
