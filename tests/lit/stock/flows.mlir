// RUN: pydps script -o %t.library
// RUN: %mlir-opt %s --split-input-file \
// RUN:   --transform-preload-library=transform-library-paths=%t.library --transform-interpreter \
// RUN:   | FileCheck %s --implicit-check-not=memref. --implicit-check-not=pydps.

// The add and the dot product end as compute ops alone, whichever stage they enter at.

// CHECK-LABEL: func.func @add_tosa(
// CHECK-SAME: %[[OUT:[^ ]*]]: memref<2x3xbf16> {bufferize.result}) {
// CHECK-NEXT: linalg.generic {{.*}} outs(%[[OUT]] :
func.func @add_tosa(%a: tensor<2x3xbf16>, %b: tensor<2x3xbf16>) -> tensor<2x3xbf16> {
  %sum = tosa.add %a, %b : (tensor<2x3xbf16>, tensor<2x3xbf16>) -> tensor<2x3xbf16>
  return %sum : tensor<2x3xbf16>
}

// -----

// CHECK-LABEL: func.func @add_tensors(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg2 :
// CHECK-NEXT: return{{$}}
func.func @add_tensors(%a: tensor<2x3xbf16>, %b: tensor<2x3xbf16>) -> tensor<2x3xbf16> {
  %empty = tensor.empty() : tensor<2x3xbf16>
  %sum = linalg.add ins(%a, %b : tensor<2x3xbf16>, tensor<2x3xbf16>) outs(%empty : tensor<2x3xbf16>) -> tensor<2x3xbf16>
  return %sum : tensor<2x3xbf16>
}

// -----

// CHECK-LABEL: func.func @add_buffers(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg2 :
// CHECK-NEXT: return{{$}}
func.func @add_buffers(%a: memref<2x3xbf16>, %b: memref<2x3xbf16>) -> memref<2x3xbf16> {
  %sum = memref.alloc() {alignment = 64} : memref<2x3xbf16>
  linalg.add ins(%a, %b : memref<2x3xbf16>, memref<2x3xbf16>) outs(%sum : memref<2x3xbf16>)
  return %sum : memref<2x3xbf16>
}

// -----

// CHECK-LABEL: func.func @dot_tensors(
// CHECK: linalg.fill {{.*}} outs(%arg2 : memref<f32>)
// CHECK-NEXT: linalg.dot {{.*}} outs(%arg2 : memref<f32>)
// CHECK-NEXT: return{{$}}
func.func @dot_tensors(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<f32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<f32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<f32>) -> tensor<f32>
  %dot = linalg.dot ins(%a, %b : tensor<?xf32>, tensor<?xf32>) outs(%start : tensor<f32>) -> tensor<f32>
  return %dot : tensor<f32>
}

// -----

!vector = memref<8xf32, strided<[?], offset: ?>>

// CHECK-LABEL: func.func @dot_buffers(
// CHECK: linalg.fill {{.*}} outs(%arg2 : memref<f32>)
// CHECK-NEXT: linalg.dot {{.*}} outs(%arg2 : memref<f32>)
// CHECK-NEXT: return{{$}}
func.func @dot_buffers(%a: !vector, %b: !vector) -> memref<f32> {
  %zero = arith.constant 0.0 : f32
  %dot = memref.alloc() : memref<f32>
  linalg.fill ins(%zero : f32) outs(%dot : memref<f32>)
  linalg.dot ins(%a, %b : !vector, !vector) outs(%dot : memref<f32>)
  return %dot : memref<f32>
}

// -----

// CHECK-LABEL: func.func @results_and_scalars(
// CHECK-SAME: ) -> f32 {
// CHECK-NEXT: linalg.fill {{.*}} outs(%arg2 :
// CHECK-NEXT: linalg.fill {{.*}} outs(%arg3 :
// CHECK-NEXT: return %arg0 : f32
func.func @results_and_scalars(%x: f32, %n: index) -> (tensor<4xf32>, f32, tensor<?xf32>) {
  %fixed = tensor.empty() : tensor<4xf32>
  %first = linalg.fill ins(%x : f32) outs(%fixed : tensor<4xf32>) -> tensor<4xf32>
  %sized = tensor.empty(%n) : tensor<?xf32>
  %second = linalg.fill ins(%x : f32) outs(%sized : tensor<?xf32>) -> tensor<?xf32>
  return %first, %x, %second : tensor<4xf32>, f32, tensor<?xf32>
}
