// MLIR's folder cannot make a zero of a dynamic shape.
// RUN: pydps-opt %s | FileCheck %s

// CHECK: linalg.generic {{.*}} outs(%arg1 :
// CHECK: arith.xori
func.func @main(%a: tensor<?xi32>) -> tensor<?xi32> {
  %zero = arith.xori %a, %a : tensor<?xi32>
  return %zero : tensor<?xi32>
}
