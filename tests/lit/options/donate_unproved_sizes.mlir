// RUN: pydps-opt %s --donate 0:0 -o %t 2>&1 | FileCheck %s --check-prefix=NOTE
// RUN: FileCheck %s --input-file=%t

// Only the user knows that %a has %n elements, so a note says that this is assumed.
// CHECK-LABEL: func.func @main(
// CHECK-SAME: {pydps.returned = [0]}, %arg1: index) {
// NOTE: donate_unproved_sizes.mlir:[[@LINE+1]]:1: note: @main relies on the donated argument 0 having the sizes of result 0
func.func @main(%a: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %e = tensor.empty(%n) : tensor<?xf32>
  %k = arith.constant 1.0 : f32
  %r = linalg.fill ins(%k : f32) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
