// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// >>> stream([1] * 8)[0], stream([3] * 8)[0], stream([3] * 8)[0]
// (0.75, 2.0, 0.0)
ml_program.global private mutable @prev(dense<0.25> : tensor<8xf32>) : tensor<8xf32>
func.func @stream(%x: tensor<8xf32>) -> tensor<8xf32> {
  %p = ml_program.global_load @prev : tensor<8xf32>
  ml_program.global_store @prev = %x : tensor<8xf32>
  %e = tensor.empty() : tensor<8xf32>
  %d = linalg.sub ins(%x, %p : tensor<8xf32>, tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %d : tensor<8xf32>
}

// CHECK-LABEL: func.func @update_row(
// CHECK-NOT: memref.alloc
// CHECK: memref.copy %arg0
// CHECK-NOT: memref.{{alloc|copy}}
// CHECK: return
// >>> update_row([5, 6], 0), update_row([7, 8], 1), update_row([1, 1], 1)
// (5.0, 5.0, 5.0)
ml_program.global private mutable @cache(dense<0.0> : tensor<4x2xf32>) : tensor<4x2xf32>
func.func @update_row(%row: tensor<2xf32>, %at: index) -> f32 {
  %c0 = arith.constant 0 : index
  %old = ml_program.global_load @cache : tensor<4x2xf32>
  %new = tensor.insert_slice %row into %old[%at, 0] [1, 2] [1, 1] : tensor<2xf32> into tensor<4x2xf32>
  ml_program.global_store @cache = %new : tensor<4x2xf32>
  %first = tensor.extract %new[%c0, %c0] : tensor<4x2xf32>
  return %first : f32
}

// The constant must not share the variable that starts with its value.
// >>> constant_like_a_variable(5.0)
// [0.0, 0.0, 0.0, 0.0]
memref.global "private" @state : memref<4xf32> = dense<0.0> {alignment = 64 : i64}
func.func @constant_like_a_variable(%x: f32) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %m = memref.get_global @state : memref<4xf32>
  memref.store %x, %m[%c0] : memref<4xf32>
  %zero = arith.constant dense<0.0> : tensor<4xf32>
  return %zero : tensor<4xf32>
}
