// RUN: pydps-opt --emit=tensor %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps-opt --emit=tensor %t | diff %t -

// CHECK-LABEL: func.func private @ramp(
// CHECK-SAME: %arg2: tensor<?xf32> {bufferization.writable = true, pydps.result = 0 : i64})
// CHECK-NOT: @ramp_result_dims
func.func private @ramp(%n: index, %x: f32) -> tensor<?xf32> {
  %twice = arith.addi %n, %n : index
  %empty = tensor.empty(%twice) : tensor<?xf32>
  %r = linalg.fill ins(%x : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: func.func @caller(
// CHECK: %[[SIZE:.*]] = arith.addi %arg1, %arg1
// CHECK-NEXT: %[[EMPTY:.*]] = tensor.empty(%[[SIZE]])
// CHECK-NEXT: call @ramp(%arg1, %arg2, %[[EMPTY]])
// CHECK: call @ramp(%arg0, %{{.*}}, %arg3)
// CHECK-LABEL: func.func @caller_result_dims(%arg0: index, %arg1: index, %arg2: f32) -> index
// CHECK-NEXT: arith.addi %arg0, %arg0
func.func @caller(%n: index, %m: index, %x: f32) -> tensor<?xf32> {
  %first = call @ramp(%m, %x) : (index, f32) -> tensor<?xf32>
  %y = tensor.extract %first[%m] : tensor<?xf32>
  %second = call @ramp(%n, %y) : (index, f32) -> tensor<?xf32>
  return %second : tensor<?xf32>
}

// CHECK-LABEL: func.func @size_from_data(%arg0: tensor<index>) -> tensor<?xf32>
func.func @size_from_data(%size: tensor<index>) -> tensor<?xf32> {
  %n = tensor.extract %size[] : tensor<index>
  %r = tensor.empty(%n) : tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: func.func @opts_out(
// CHECK-SAME: %arg0: tensor<4xf32> {bufferization.writable = false}
// CHECK-NEXT: linalg.fill {{.*}} outs(%arg2 :
func.func @opts_out(%out: tensor<4xf32> {bufferization.writable = false}, %x: f32) -> tensor<4xf32> {
  %r = linalg.fill ins(%x : f32) outs(%out : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @argument_is_protected(%arg0: tensor<4xf32> {bufferization.writable = false},
func.func @argument_is_protected(%a: tensor<4xf32>, %x: f32, %i: index, %j: index) -> f32 {
  %changed = tensor.insert %x into %a[%i] : tensor<4xf32>
  %y = tensor.extract %changed[%j] : tensor<4xf32>
  return %y : f32
}

// CHECK-LABEL: func.func private @declared() -> tensor<4xf32>
func.func private @declared() -> tensor<4xf32>

// CHECK-LABEL: func.func @address_is_taken() -> tensor<4xf32>
func.func @address_is_taken() -> tensor<4xf32> {
  %self = constant @address_is_taken : () -> tensor<4xf32>
  %r = call_indirect %self() : () -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// The load must see what was in the buffer before.
// CHECK-LABEL: func.func @buffer_may_be_read(
// CHECK-NEXT: tensor.empty
func.func @buffer_may_be_read(%x: f32, %other: memref<f32>, %out: memref<f32>) -> f32 {
  %empty = tensor.empty() : tensor<f32>
  %r = linalg.fill ins(%x : f32) outs(%empty : tensor<f32>) -> tensor<f32>
  %old = memref.load %other[] : memref<f32>
  bufferization.materialize_in_destination %r in restrict writable %out : (tensor<f32>, memref<f32>) -> ()
  return %old : f32
}

// The same name means another function here.
// CHECK-LABEL: module @inner
// CHECK-NEXT: func.func private @ramp(%arg0: tensor<2xi32> {{.*}}pydps.result = 0
// CHECK: call @ramp(%arg0)
module @inner {
  func.func private @ramp() -> tensor<2xi32> {
    %r = arith.constant dense<[0, 1]> : tensor<2xi32>
    return %r : tensor<2xi32>
  }
  func.func @user() -> tensor<2xi32> {
    %r = call @ramp() : () -> tensor<2xi32>
    return %r : tensor<2xi32>
  }
}
