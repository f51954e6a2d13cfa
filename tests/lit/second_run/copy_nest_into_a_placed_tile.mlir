// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t
// RUN: pydps-opt %t | diff %t -

// The write goes to a buffer of its own iteration, until that is placed in the one that the loop carries.
// CHECK-LABEL: func.func @main({{.*}}) {
// CHECK-NEXT: return
func.func @main(%x: tensor<4xf32> {bufferization.writable = true}, %rest: f32) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %c1 step %c1 iter_args(%so_far = %x) -> tensor<4xf32> {
    %all = vector.transfer_read %x[%i], %rest {in_bounds = [true]} : tensor<4xf32>, vector<4xf32>
    %next = vector.transfer_write %all, %so_far[%i] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
    scf.yield %next : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}
