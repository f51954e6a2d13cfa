// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t

// CHECK-NOT: memref.alloc
func.func @assuming_in_a_loop(%a: tensor<?xf32>, %x: f32, %n: index) -> (tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %w = shape.const_witness true
  %l = scf.for %i = %c0 to %n step %c1 iter_args(%t = %a) -> tensor<?xf32> {
  %r = shape.assuming %w -> (tensor<?xf32>) {
    %b = arith.addf %t, %a : tensor<?xf32>
    shape.assuming_yield %b : tensor<?xf32>
  }
  scf.yield %r : tensor<?xf32>
  }
  return %l : tensor<?xf32>
}
