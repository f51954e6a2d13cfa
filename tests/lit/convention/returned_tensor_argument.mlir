// RUN: pydps-opt %s --patterns=copy-removal -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

func.func private @same(%a: tensor<4xf32>) -> tensor<4xf32> {
  return %a : tensor<4xf32>
}

// The result of the call is needed after the fill, so the two need different buffers.
// CHECK-LABEL: func.func @main(
func.func @main(%a: tensor<4xf32>, %x: f32, %n: index) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %same = call @same(%a) : (tensor<4xf32>) -> tensor<4xf32>
  %filled = linalg.fill ins(%x : f32) outs(%same : tensor<4xf32>) -> tensor<4xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%carried = %filled) -> tensor<4xf32> {
    scf.yield %same : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}
