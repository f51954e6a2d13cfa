// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// Out-params follow the arguments in result order, and keep their result numbers.
// CHECK-LABEL: func.func private @mixed(
// CHECK-SAME: %arg0: memref<4xf32>, %arg1: f32, %arg2: memref<4xf32> {pydps.result = 0 : i64}, %arg3: memref<2xf32> {pydps.result = 2 : i64}) -> f32 {
// CHECK: return %arg1 : f32
func.func private @mixed(%a: memref<4xf32>, %x: f32) -> (memref<4xf32>, f32, memref<2xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %u = memref.alloc() : memref<2xf32>
  linalg.fill ins(%x : f32) outs(%u : memref<2xf32>)
  return %t, %x, %u : memref<4xf32>, f32, memref<2xf32>
}

// CHECK-LABEL: func.func @caller(
// CHECK-SAME: %arg2: memref<2xf32> {pydps.result = 0 : i64}, %arg3: memref<4xf32> {pydps.result = 1 : i64}) -> f32 {
// CHECK-NEXT: %[[Y:.*]] = call @mixed(%arg0, %arg1, %arg3, %arg2)
// CHECK-NEXT: return %[[Y]] : f32
func.func @caller(%a: memref<4xf32>, %x: f32) -> (memref<2xf32>, memref<4xf32>, f32) {
  %t, %y, %u = call @mixed(%a, %x) : (memref<4xf32>, f32) -> (memref<4xf32>, f32, memref<2xf32>)
  return %u, %t, %y : memref<2xf32>, memref<4xf32>, f32
}

// An out-param has the identity layout.
// CHECK-LABEL: func.func @strided_result(
// CHECK-SAME: %arg1: memref<4xf32> {pydps.result = 0 : i64}) {
func.func @strided_result(%a: memref<4xf32>) -> memref<4xf32, strided<[?], offset: ?>> {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %v = memref.cast %t : memref<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  return %v : memref<4xf32, strided<[?], offset: ?>>
}

// CHECK-LABEL: func.func @existing_arguments(
// CHECK-SAME: %arg0: memref<4xf32, strided<[?], offset: ?>> {user.name = "a"}, %arg1: memref<4xf32> {user.name = "b"}, %arg2: memref<4xf32> {pydps.result = 0 : i64}) {
func.func @existing_arguments(%a: memref<4xf32, strided<[?], offset: ?>> {user.name = "a"}, %b: tensor<4xf32> {user.name = "b"}) -> tensor<4xf32> {
  %square = arith.mulf %b, %b : tensor<4xf32>
  return %square : tensor<4xf32>
}

// The signature does not depend on which copies go.
// CHECK-LABEL: func.func @copy_stays(
// CHECK-SAME: %arg1: memref<4xf32> {pydps.result = 0 : i64}, %arg2: memref<4xf32> {pydps.result = 1 : i64}) {
// CHECK: memref.copy
func.func @copy_stays(%a: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  return %t, %t : memref<4xf32>, memref<4xf32>
}
