// RUN: %run-passes %s --transform=%S/Inputs/generalize.mlir --pass='user transforms' | FileCheck %s

// CHECK: linalg.generic
func.func @f(%a: memref<4xf32>) {
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  return
}
