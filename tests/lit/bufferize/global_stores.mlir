// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t

// The global gets the contents of the argument.
// CHECK-LABEL: func.func @store(
// CHECK-NEXT: %[[G:.*]] = memref.get_global @s
// CHECK-NEXT: memref.copy %arg0, %[[G]]
ml_program.global public mutable @s(dense<1.0> : tensor<4xf32>) : tensor<4xf32>
func.func @store(%a: tensor<4xf32>) {
  ml_program.global_store @s = %a : tensor<4xf32>
  return
}

// The result is the value before the call.
// CHECK-LABEL: func.func @load_then_reset(
// CHECK-NEXT: %[[G:.*]] = memref.get_global @state
// CHECK-NEXT: memref.copy %[[G]], %arg1
// CHECK-NEXT: call @reset
ml_program.global public mutable @state(dense<1.0> : tensor<4xf32>) : tensor<4xf32>
func.func private @reset(%f: f32) {
  %z = tensor.splat %f : tensor<4xf32>
  ml_program.global_store @state = %z : tensor<4xf32>
  return
}
func.func @load_then_reset(%f: f32) -> tensor<4xf32> {
  %g = ml_program.global_load @state : tensor<4xf32>
  call @reset(%f) : (f32) -> ()
  return %g : tensor<4xf32>
}
