// RUN: pydps-opt %s --workspace -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// A tree reduction halves its carried tensor in each iteration. The target has no malloc.
// flags: --workspace
// expect: allocs<=0 copies<=1
func.func @main(%a: tensor<16xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %all = tensor.cast %a : tensor<16xf32> to tensor<?xf32>
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%t = %all) -> tensor<?xf32> {
    %n = tensor.dim %t, %c0 : tensor<?xf32>
    %h = arith.divui %n, %c2 : index
    %lo = tensor.extract_slice %t[0] [%h] [1] : tensor<?xf32> to tensor<?xf32>
    %hi = tensor.extract_slice %t[%h] [%h] [1] : tensor<?xf32> to tensor<?xf32>
    %e = tensor.empty(%h) : tensor<?xf32>
    %s = linalg.add ins(%lo, %hi : tensor<?xf32>, tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
    scf.yield %s : tensor<?xf32>
  }
  %v = tensor.extract %r[%c0] : tensor<?xf32>
  return %v : f32
}
