// RUN: pydps-opt %s --emit=tensor --split-input-file | FileCheck %s

// A function in another op than a module.
// CHECK: gpu.module @m
// CHECK: @f(%arg0: f32, %arg1: tensor<4xf32> {{.*}}pydps.result = 0
gpu.module @m {
func.func @f(%x: f32) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %t = linalg.fill ins(%x: f32) outs(%e: tensor<4xf32>) -> tensor<4xf32>
  return %t : tensor<4xf32>
}
}

// -----

// A call outside any function.
// CHECK: %[[EMPTY:.*]] = tensor.empty()
// CHECK-NEXT: call @f(%{{.*}}, %[[EMPTY]])
func.func @f(%x: f32) -> tensor<4xf32> {
  %t = tensor.splat %x : tensor<4xf32>
  return %t : tensor<4xf32>
}
%c = arith.constant 1.0 : f32
%r = func.call @f(%c) : (f32) -> tensor<4xf32>

// -----

// A module in a function has its own @f.
// CHECK: func.func @h(
// CHECK: call @f(%{{.*}}, %{{.*}})
// CHECK: call @f(%arg0, %arg1)
func.func @f(%x: f32) -> tensor<4xf32> {
  %t = tensor.splat %x : tensor<4xf32>
  return %t : tensor<4xf32>
}
func.func @g(%y: f32) -> tensor<4xf32> {
  builtin.module {
    func.func @f(%x: f32) -> tensor<4xf32> {
      %t = tensor.splat %x : tensor<4xf32>
      return %t : tensor<4xf32>
    }
    func.func @h(%x: f32) -> tensor<4xf32> {
      %t = call @f(%x) : (f32) -> tensor<4xf32>
      return %t : tensor<4xf32>
    }
  }
  %t = call @f(%y) : (f32) -> tensor<4xf32>
  return %t : tensor<4xf32>
}
