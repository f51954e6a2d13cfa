// RUN: pydps-opt %s --fuse-elementwise -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// The producer loads from %m before the fill, so it cannot fuse into its consumer.
// CHECK-LABEL: func.func @load_in_a_producer(
// CHECK: memref.load
// CHECK: linalg.fill
#m = affine_map<(i) -> (i)>
func.func @load_in_a_producer(%a: tensor<4xf32>, %m: memref<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %e = tensor.empty() : tensor<4xf32>
  %x = linalg.generic {indexing_maps = [#m, #m], iterator_types = ["parallel"]} ins(%a : tensor<4xf32>) outs(%e : tensor<4xf32>) {
  ^bb0(%p: f32, %q: f32):
    %v = memref.load %m[%c0] : memref<4xf32>
    %s = arith.addf %p, %v : f32
    linalg.yield %s : f32
  } -> tensor<4xf32>
  %k = arith.constant 5.0 : f32
  linalg.fill ins(%k : f32) outs(%m : memref<4xf32>)
  %y = arith.mulf %x, %a : tensor<4xf32>
  return %y : tensor<4xf32>
}

// The sizes follow from shapes, though they pass through a tensor.
// CHECK-LABEL: func.func @reshaped_by_dims(
// CHECK-SAME: %arg1: memref<?x?xf32> {pydps.result = 0 : i64}) {
func.func @reshaped_by_dims(%a: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %a, %c0 : tensor<?x?xf32>
  %m = tensor.dim %a, %c1 : tensor<?x?xf32>
  %e = tensor.empty(%n, %m) : tensor<?x?xf32>
  %y = linalg.add ins(%a, %a : tensor<?x?xf32>, tensor<?x?xf32>) outs(%e : tensor<?x?xf32>) -> tensor<?x?xf32>
  %s = tensor.from_elements %m, %n : tensor<2xindex>
  %r = tensor.reshape %y(%s) : (tensor<?x?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// The result is the argument on both paths, so it is dropped.
// CHECK-LABEL: func.func @argument_through_a_branch(
// CHECK-SAME: %arg1: memref<4xf32> {pydps.returned = [0]}) {
// CHECK-NEXT: return{{$}}
func.func @argument_through_a_branch(%c: i1, %a: tensor<4xf32>) -> tensor<4xf32> {
  %r = scf.if %c -> tensor<4xf32> {
    scf.yield %a : tensor<4xf32>
  } else {
    scf.yield %a : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// The destination is an argument that must not change, so the result goes to an out-param.
// CHECK-LABEL: func.func @materialized_in_an_argument(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg2 :
func.func @materialized_in_an_argument(%a: tensor<4xf32>, %d: tensor<4xf32>) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %y = linalg.add ins(%a, %d : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %m = bufferization.materialize_in_destination %y in %d : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %m : tensor<4xf32>
}

// The rows of the slice are apart, so it cannot be cast to the identity layout.
// CHECK-LABEL: func.func @buffer_of_a_slice(
// CHECK-NOT: memref.cast %subview
// CHECK: memref.copy
func.func @buffer_of_a_slice(%a: tensor<?x?xf32>, %n: index, %o: memref<2x2xf32>) {
  %s = tensor.extract_slice %a[0, 0] [2, %n] [1, 1] : tensor<?x?xf32> to tensor<2x?xf32>
  %m = bufferization.to_buffer %s read_only : tensor<2x?xf32> to memref<2x?xf32>
  %k = memref.collapse_shape %m [[0, 1]] : memref<2x?xf32> into memref<?xf32>
  %q = memref.collapse_shape %o [[0, 1]] : memref<2x2xf32> into memref<4xf32>
  memref.copy %k, %q : memref<?xf32> to memref<4xf32>
  return
}

// Tensor arguments are protected in a nested module too.
// CHECK-LABEL: func.func @f(
// CHECK-NOT: outs(%arg0
module @a {
  func.func @f(%a: tensor<4xf32>) -> tensor<4xf32> {
    %x = linalg.add ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
    %e = tensor.empty() : tensor<4xf32>
    %y = linalg.add ins(%x, %a : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
    return %y : tensor<4xf32>
  }
}
