// RUN: pydps-opt %s -o %t 2> %t.notes
// RUN: FileCheck %s --input-file=%t
// RUN: FileCheck %s --input-file=%t.notes --check-prefix=NOTE --implicit-check-not='only overwritten'
// RUN: pydps check %s %t

// CHECK-LABEL: func.func @never_overwritten(
// CHECK-SAME: %arg0: memref<4xf32>, %arg1: memref<4xf32> {pydps.result = 0 : i64}) {
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
func.func @never_overwritten(%a: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.add ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @writable(
// CHECK-SAME: %arg0: memref<4xf32> {bufferization.writable = true, pydps.returned = [0]}) {
// CHECK-NEXT: linalg.add {{.*}} outs(%arg0 :
func.func @writable(%a: tensor<4xf32> {bufferization.writable = true}) -> tensor<4xf32> {
  %r = linalg.add ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @pure_destination(
// CHECK-SAME: %arg1: memref<4xf32> {pydps.returned = [0]}) {
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
// CHECK-NEXT: linalg.mul {{.*}} outs(%arg1 :
// NOTE: tensor_arguments.mlir:[[@LINE+1]]:1: note: argument 1 of @pure_destination is only overwritten, so the result is computed in it; mark it bufferization.writable = false
func.func @pure_destination(%a: tensor<4xf32>, %d: tensor<4xf32>) -> tensor<4xf32> {
  %s = linalg.add ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%d : tensor<4xf32>) -> tensor<4xf32>
  %r = linalg.mul ins(%s, %a : tensor<4xf32>, tensor<4xf32>) outs(%s : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @opted_out(
// CHECK-SAME: %arg2: memref<4xf32> {pydps.result = 0 : i64}) {
// CHECK-NEXT: linalg.add {{.*}} outs(%arg2 :
func.func @opted_out(%a: tensor<4xf32>, %d: tensor<4xf32> {bufferization.writable = false}) -> tensor<4xf32> {
  %r = linalg.add ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%d : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @accumulated_into(
// CHECK-SAME: %arg3: memref<4xf32> {pydps.result = 0 : i64}) {
// CHECK-NEXT: memref.copy %arg2, %arg3
func.func @accumulated_into(%m: tensor<4x4xf32>, %a: tensor<4xf32>, %d: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.matvec ins(%m, %a : tensor<4x4xf32>, tensor<4xf32>) outs(%d : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @elements_pass_through(
// CHECK-SAME: %arg1: memref<4xf32>, %arg2: memref<4xf32> {pydps.result = 0 : i64}) {
// CHECK: memref.copy %arg1, %arg2
func.func @elements_pass_through(%a: tensor<2xf32>, %d: tensor<4xf32>) -> tensor<4xf32> {
  %r = tensor.insert_slice %a into %d[0] [2] [1] : tensor<2xf32> into tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @used_twice(
// CHECK-SAME: %arg1: memref<4xf32>, %arg2: memref<4xf32> {pydps.result = 0 : i64}, %arg3: memref<4xf32> {pydps.result = 1 : i64}) {
func.func @used_twice(%a: tensor<4xf32>, %d: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %s = linalg.add ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%d : tensor<4xf32>) -> tensor<4xf32>
  %p = linalg.mul ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%d : tensor<4xf32>) -> tensor<4xf32>
  return %s, %p : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: func.func @returned_in_part(
// CHECK-SAME: %arg1: memref<4xf32>, %arg2: memref<2xf32> {pydps.result = 0 : i64}) {
// CHECK-NOT: outs(%arg1
func.func @returned_in_part(%a: tensor<4xf32>, %d: tensor<4xf32>) -> tensor<2xf32> {
  %s = linalg.add ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%d : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.extract_slice %s[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return %r : tensor<2xf32>
}
