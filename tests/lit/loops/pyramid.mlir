// RUN: pydps-opt %s --workspace -o %t
// RUN: not grep memref.alloc %t
// RUN: pydps check %s %t

// Both axes of the carried tensor shrink.
// >>> main([[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16]])
// 34.0
!t = tensor<?x?xf32>
func.func @main(%a: tensor<4x4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %all = tensor.cast %a : tensor<4x4xf32> to !t
  %top = scf.while (%t = %all) : (!t) -> !t {
    %rows = tensor.dim %t, %c0 : !t
    %goes_on = arith.cmpi ugt, %rows, %c1 : index
    scf.condition(%goes_on) %t : !t
  } do {
  ^bb0(%t: !t):
    %rows = tensor.dim %t, %c0 : !t
    %columns = tensor.dim %t, %c1 : !t
    %h = arith.divui %rows, %c2 : index
    %w = arith.divui %columns, %c2 : index
    %near = tensor.extract_slice %t[0, 0] [%h, %w] [1, 1] : !t to !t
    %far = tensor.extract_slice %t[%h, %w] [%h, %w] [1, 1] : !t to !t
    %sum = arith.addf %near, %far : !t
    scf.yield %sum : !t
  }
  %r = tensor.extract %top[%c0, %c0] : !t
  return %r : f32
}
