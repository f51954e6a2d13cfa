// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// CHECK-LABEL: func.func @twice(
// CHECK-SAME: %arg0: memref<4xf32> {pydps.returned = [0, 2]}, %arg1: f32) -> f32 {
func.func @twice(%a: memref<4xf32>, %x: f32) -> (memref<4xf32>, f32, memref<4xf32>) {
  linalg.fill ins(%x : f32) outs(%a : memref<4xf32>)
  return %a, %x, %a : memref<4xf32>, f32, memref<4xf32>
}

// CHECK-LABEL: func.func @caller(
// CHECK-NEXT: call @twice(%arg0, %arg1) : (memref<4xf32>, f32) -> f32
// CHECK-NEXT: linalg.add ins(%arg0, %arg0 : {{.*}}) outs(%arg0 :
func.func @caller(%a: memref<4xf32>, %x: f32) {
  %r:3 = call @twice(%a, %x) : (memref<4xf32>, f32) -> (memref<4xf32>, f32, memref<4xf32>)
  linalg.add ins(%r#0, %r#0 : memref<4xf32>, memref<4xf32>) outs(%r#2 : memref<4xf32>)
  return
}

// CHECK-LABEL: func.func @on_every_path(
// CHECK-SAME: %arg0: memref<4xf32> {pydps.returned = [0]}, %arg1: f32, %arg2: i1) {
func.func @on_every_path(%a: memref<4xf32>, %x: f32, %c: i1) -> memref<4xf32> {
  cf.cond_br %c, ^changed, ^unchanged
^changed:
  linalg.fill ins(%x : f32) outs(%a : memref<4xf32>)
  return %a : memref<4xf32>
^unchanged:
  return %a : memref<4xf32>
}

// CHECK-LABEL: func.func @tensor(
// CHECK-SAME: %arg0: memref<4xf32> {pydps.returned = [0]}) {
// CHECK-NEXT: return{{$}}
func.func @tensor(%a: tensor<4xf32>) -> tensor<4xf32> {
  return %a : tensor<4xf32>
}

// CHECK-LABEL: func.func @one_of_two(
// CHECK-SAME: %arg0: memref<4xf32>, %arg1: memref<4xf32>, %arg2: i1, %arg3: memref<4xf32> {pydps.result = 0 : i64}) {
func.func @one_of_two(%a: memref<4xf32>, %b: memref<4xf32>, %c: i1) -> memref<4xf32> {
  %r = arith.select %c, %a, %b : memref<4xf32>
  return %r : memref<4xf32>
}

// CHECK-LABEL: func.func @part(
// CHECK-SAME: %arg0: memref<4xf32>, %arg1: memref<2xf32> {pydps.result = 0 : i64}) {
func.func @part(%a: memref<4xf32>) -> memref<2xf32, strided<[1]>> {
  %v = memref.subview %a[0] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1]>>
  return %v : memref<2xf32, strided<[1]>>
}
