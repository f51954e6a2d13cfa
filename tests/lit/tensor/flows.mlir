// RUN: pydps-opt --emit=tensor %s -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=tensor.empty
// RUN: %mlir-opt %t --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map" \
// RUN:   --canonicalize | not grep memref.alloc

// CHECK-LABEL: func.func @add(
// CHECK-SAME: %arg2: tensor<2x3xbf16> {bufferization.writable = true, pydps.result = 0 : i64}) -> tensor<2x3xbf16>
// CHECK-NEXT: linalg.generic {{.*}} outs(%arg2 :
func.func @add(%a: tensor<2x3xbf16>, %b: tensor<2x3xbf16>) -> tensor<2x3xbf16> {
  %sum = tosa.add %a, %b : (tensor<2x3xbf16>, tensor<2x3xbf16>) -> tensor<2x3xbf16>
  return %sum : tensor<2x3xbf16>
}

// CHECK-LABEL: func.func @dot(
// CHECK: linalg.fill {{.*}} outs(%arg2 :
func.func @dot(%a: tensor<8xf32>, %b: tensor<8xf32>) -> tensor<f32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<f32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<f32>) -> tensor<f32>
  %dot = linalg.dot ins(%a, %b : tensor<8xf32>, tensor<8xf32>) outs(%start : tensor<f32>) -> tensor<f32>
  return %dot : tensor<f32>
}

// CHECK-LABEL: func.func @dot_into(
// CHECK-SAME: %arg2: tensor<f32> {bufferization.writable = true, pydps.returned = [0]}) ->
func.func @dot_into(%a: tensor<8xf32>, %b: tensor<8xf32>, %out: tensor<f32>) -> tensor<f32> {
  %zero = arith.constant 0.0 : f32
  %start = linalg.fill ins(%zero : f32) outs(%out : tensor<f32>) -> tensor<f32>
  %dot = linalg.dot ins(%a, %b : tensor<8xf32>, tensor<8xf32>) outs(%start : tensor<f32>) -> tensor<f32>
  return %dot : tensor<f32>
}

// CHECK-LABEL: func.func @kernel(
// CHECK: %[[OUT:.*]] = bufferization.to_tensor %arg2 restrict writable
// CHECK-NEXT: linalg.mul {{.*}} outs(%[[OUT]] :
// CHECK-NEXT: materialize_in_destination %{{.*}} in writable %arg2
func.func @kernel(%a: memref<?xf32>, %b: memref<?xf32>, %out: memref<?xf32>) {
  %x = bufferization.to_tensor %a restrict : memref<?xf32> to tensor<?xf32>
  %y = bufferization.to_tensor %b restrict : memref<?xf32> to tensor<?xf32>
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %empty = tensor.empty(%n) : tensor<?xf32>
  %r = linalg.mul ins(%x, %y : tensor<?xf32>, tensor<?xf32>) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  bufferization.materialize_in_destination %r in restrict writable %out : (tensor<?xf32>, memref<?xf32>) -> ()
  return
}

// One fill starts two results.
// CHECK-LABEL: func.func @several(
// CHECK-SAME: pydps.result = 0 : i64}, %arg4: tensor<2xf32> {bufferization.writable = true, pydps.result = 2 : i64})
// CHECK: linalg.fill {{.*}} outs(%arg3 :
// CHECK: linalg.fill {{.*}} outs(%arg4 :
func.func @several(%w: tensor<2x2xf32>, %x: tensor<2xf32>, %bias: f32) -> (tensor<2xf32>, f32, tensor<2xf32>) {
  %empty = tensor.empty() : tensor<2xf32>
  %start = linalg.fill ins(%bias : f32) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
  %p = linalg.matvec ins(%w, %x : tensor<2x2xf32>, tensor<2xf32>) outs(%start : tensor<2xf32>) -> tensor<2xf32>
  %q = linalg.matvec ins(%w, %p : tensor<2x2xf32>, tensor<2xf32>) outs(%start : tensor<2xf32>) -> tensor<2xf32>
  return %p, %bias, %q : tensor<2xf32>, f32, tensor<2xf32>
}
