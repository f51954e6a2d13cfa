// RUN: not pydps-opt %s --split-input-file --donate 0:0 2>&1 | FileCheck %s

// CHECK: donate_errors.mlir:[[@LINE+1]]:1: error: cannot donate 0:0: the argument is tensor<4xf32> and the result is tensor<4xi32>
func.func @main(%a: tensor<4xf32>) -> tensor<4xi32> {
  %r = arith.fptosi %a : tensor<4xf32> to tensor<4xi32>
  return %r : tensor<4xi32>
}

// -----

// CHECK: donate_errors.mlir:[[@LINE+1]]:1: error: cannot donate 0:0: the argument is memref<4xf32> and the result is memref<2xf32>
func.func @main(%a: memref<4xf32>) -> memref<2xf32> {
  %t = memref.alloc() : memref<2xf32>
  return %t : memref<2xf32>
}

// -----

// CHECK: donate_errors.mlir:[[@LINE+1]]:1: error: cannot donate 0:0: @main has 0 arguments, counted from 0
func.func @main() -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  return %t : memref<4xf32>
}

// -----

// CHECK: donate_errors.mlir:[[@LINE+1]]:1: error: cannot donate 0:0: @main does not return a result 0
func.func @main(%a: memref<4xf32>) {
  return
}

// -----

// CHECK: donate_errors.mlir:[[@LINE+1]]:1: error: cannot donate 0:0: the function frees that argument
func.func @main(%a: memref<4xf32>) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.dealloc %a : memref<4xf32>
  return %t : memref<4xf32>
}

// -----

// CHECK: donate_errors.mlir:[[@LINE+1]]:1: error: cannot donate 0:0: another result is a view of that argument
func.func @main(%a: memref<4xf32>, %size: memref<index>) -> (memref<4xf32>, memref<?xf32, strided<[1]>>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %n = memref.load %size[] : memref<index>
  %v = memref.subview %a[0] [%n] [1] : memref<4xf32> to memref<?xf32, strided<[1]>>
  return %t, %v : memref<4xf32>, memref<?xf32, strided<[1]>>
}

// -----

// CHECK: donate_errors.mlir:[[@LINE+1]]:1: error: cannot donate 0:0: a caller in the module sees what the function does to that argument
func.func @main(%a: memref<4xf32>) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  linalg.mul ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  return %t : memref<4xf32>
}
func.func private @caller(%a: memref<4xf32>, %out: memref<4xf32>) {
  %r = call @main(%a) : (memref<4xf32>) -> memref<4xf32>
  linalg.add ins(%r, %a : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %r : memref<4xf32>
  return
}

// -----

// CHECK: donate_errors.mlir:[[@LINE+1]]:1: error: cannot donate 0:0: the signature of @main is fixed
func.func @main(%a: memref<4xf32>) -> memref<4xf32> {
  %f = func.constant @main : (memref<4xf32>) -> memref<4xf32>
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  return %t : memref<4xf32>
}

// -----

// CHECK: error: cannot donate 0:0: 2 functions are public; name one, as in @name:0:0
func.func @f(%a: memref<4xf32>) -> memref<4xf32> {
  return %a : memref<4xf32>
}
func.func @g(%a: memref<4xf32>) -> memref<4xf32> {
  return %a : memref<4xf32>
}
