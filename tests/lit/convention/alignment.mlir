// RUN: pydps-opt %s --workspace -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t --entry=recorded_on_an_out_param

func.func private @external(memref<4xf32>)

// CHECK-LABEL: func.func @only_a_hint(
// CHECK-SAME: %arg1: memref<4xf32>) {
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
func.func @only_a_hint(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() {alignment = 128} : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @hint_is_not_recorded(
// CHECK-SAME: %arg1: memref<4xf32> {pydps.result = 0 : i64}) {
func.func @hint_is_not_recorded(%a: memref<4xf32>) -> memref<4xf32> {
  %t = memref.alloc() {alignment = 128} : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  return %t : memref<4xf32>
}

// CHECK-LABEL: func.func @recorded_on_an_out_param(
// CHECK-SAME: %arg1: memref<4xf32> {pydps.alignment = 128 : i64, pydps.result = 0 : i64}) -> f32 {
// CHECK: vector.load %arg1
func.func @recorded_on_an_out_param(%x: f32) -> (memref<4xf32>, f32) {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() {alignment = 128} : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  %v = vector.load %t[%c0] {alignment = 128} : memref<4xf32>, vector<4xf32>
  %y = vector.extract %v[1] : f32 from vector<4xf32>
  return %t, %y : memref<4xf32>, f32
}

// An existing argument promises nothing, but a new workspace can.
// CHECK-LABEL: func.func @aligned_access(
// CHECK-SAME: %arg1: memref<4xf32>, %arg2: memref<16xi8> {pydps.alignment = 128 : i64, pydps.workspace})
// CHECK: vector.load %view
// CHECK: memref.copy %view, %arg1
func.func @aligned_access(%x: f32, %out: memref<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() {alignment = 128} : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  %v = vector.load %t[%c0] {alignment = 128} : memref<4xf32>, vector<4xf32>
  %y = vector.extract %v[1] : f32 from vector<4xf32>
  linalg.add ins(%t, %t : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return %y : f32
}

// CHECK-LABEL: func.func @assumed(
// CHECK: memref.copy %{{.*}}, %arg1
func.func @assumed(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() {alignment = 64} : memref<4xf32>
  %v = memref.assume_alignment %t, 64 : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%v : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @vector_elements(
// CHECK: memref.copy %{{.*}}, %arg1
func.func @vector_elements(%v: vector<4xf32>, %out: memref<vector<4xf32>>) {
  %t = memref.alloc() {alignment = 64} : memref<vector<4xf32>>
  memref.store %v, %t[] : memref<vector<4xf32>>
  memref.copy %t, %out : memref<vector<4xf32>> to memref<vector<4xf32>>
  memref.dealloc %t : memref<vector<4xf32>>
  return
}

// CHECK-LABEL: func.func @external_call(
// CHECK: memref.alloc() {alignment = 64 : i64}
// CHECK: memref.copy %{{.*}}, %arg0
func.func @external_call(%out: memref<4xf32>) {
  %t = memref.alloc() {alignment = 64} : memref<4xf32>
  call @external(%t) : (memref<4xf32>) -> ()
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @proved(
// CHECK-NOT: memref.copy
// CHECK: return
func.func @proved(%v: vector<4xf32>, %out: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %home = memref.alloc() {alignment = 128} : memref<4xf32>
  %t = memref.alloc() {alignment = 64} : memref<4xf32>
  vector.store %v, %t[%c0] {alignment = 64} : memref<4xf32>, vector<4xf32>
  memref.copy %t, %home : memref<4xf32> to memref<4xf32>
  linalg.add ins(%home, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  memref.dealloc %home : memref<4xf32>
  return
}
