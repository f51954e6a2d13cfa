// RUN: pydps-opt %s | FileCheck %s --check-prefix=DEFAULT
// RUN: pydps-opt %s --fold-views -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// The matmul stays a named op.
// CHECK-LABEL: func.func @transposed_weight(
// CHECK-NOT: memref.alloc
// CHECK: %[[VIEW:.*]] = memref.transpose %arg1
// CHECK-NOT: linalg.transpose
// CHECK: linalg.matmul ins(%arg0, %[[VIEW]] :
// DEFAULT-LABEL: func.func @transposed_weight(
// DEFAULT: linalg.transpose
func.func @transposed_weight(%x: tensor<2x3xf32>, %w: tensor<4x3xf32>, %bias: f32) -> tensor<2x4xf32> {
  %e = tensor.empty() : tensor<3x4xf32>
  %wt = linalg.transpose ins(%w : tensor<4x3xf32>) outs(%e : tensor<3x4xf32>) permutation = [1, 0]
  %f = tensor.empty() : tensor<2x4xf32>
  %start = linalg.fill ins(%bias : f32) outs(%f : tensor<2x4xf32>) -> tensor<2x4xf32>
  %r = linalg.matmul ins(%x, %wt : tensor<2x3xf32>, tensor<3x4xf32>) outs(%start : tensor<2x4xf32>) -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}

// CHECK-LABEL: func.func @broadcast(
// CHECK-NOT: {{memref.alloc|linalg.broadcast}}
// CHECK: linalg.add ins({{.*}} : memref<3x4xf32, strided<[0, 1]>>,
// DEFAULT-LABEL: func.func @broadcast(
// DEFAULT: linalg.broadcast
func.func @broadcast(%a: memref<4xf32>, %out: memref<3x4xf32>) {
  %t = memref.alloc() : memref<3x4xf32>
  linalg.broadcast ins(%a : memref<4xf32>) outs(%t : memref<3x4xf32>) dimensions = [0]
  linalg.add ins(%t, %out : memref<3x4xf32>, memref<3x4xf32>) outs(%out : memref<3x4xf32>)
  memref.dealloc %t : memref<3x4xf32>
  return
}

// CHECK-LABEL: func.func @through_a_reshape(
// CHECK-NOT: {{memref.alloc|linalg.transpose}}
// CHECK: linalg.add ins({{.*}} : memref<3x2x2xf32, strided<[1, 6, 3]>>,
func.func @through_a_reshape(%a: memref<4x3xf32>, %out: memref<3x2x2xf32>) {
  %t = memref.alloc() : memref<3x4xf32>
  linalg.transpose ins(%a : memref<4x3xf32>) outs(%t : memref<3x4xf32>) permutation = [1, 0]
  %v = memref.expand_shape %t [[0], [1, 2]] output_shape [3, 2, 2] : memref<3x4xf32> into memref<3x2x2xf32>
  linalg.add ins(%v, %out : memref<3x2x2xf32>, memref<3x2x2xf32>) outs(%out : memref<3x2x2xf32>)
  memref.dealloc %t : memref<3x4xf32>
  return
}

// CHECK-LABEL: func.func @input_changes(
// CHECK: linalg.transpose
func.func @input_changes(%a: memref<4x4xf32>) {
  %t = memref.alloc() : memref<4x4xf32>
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  linalg.mul ins(%t, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  memref.dealloc %t : memref<4x4xf32>
  return
}

// CHECK-LABEL: func.func @broadcast_is_written(
// CHECK: linalg.broadcast
func.func @broadcast_is_written(%a: memref<4xf32>, %out: memref<3x4xf32>) {
  %t = memref.alloc() : memref<3x4xf32>
  linalg.broadcast ins(%a : memref<4xf32>) outs(%t : memref<3x4xf32>) dimensions = [0]
  linalg.add ins(%t, %out : memref<3x4xf32>, memref<3x4xf32>) outs(%t : memref<3x4xf32>)
  linalg.mul ins(%t, %out : memref<3x4xf32>, memref<3x4xf32>) outs(%out : memref<3x4xf32>)
  memref.dealloc %t : memref<3x4xf32>
  return
}
