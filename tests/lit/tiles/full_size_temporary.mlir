// RUN: pydps-opt %s --workspace -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// Two fused matmuls, as tile-and-fuse leaves them: the intermediate is a slice of a full-size empty tensor, one tile at a time.
// expect: allocs<=0 copies<=0 workspace<=1024
// flags: --workspace
!t = tensor<32x32xf32>
!r = tensor<8x32xf32>
func.func @main(%a0: !t, %w: !t) -> !t {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c32 = arith.constant 32 : index
  %z = arith.constant 0.0 : f32
  %e = tensor.empty() : !t
  %a1 = scf.for %i = %c0 to %c32 step %c8 iter_args(%out = %e) -> !t {
    %x = tensor.extract_slice %a0[%i, 0] [8, 32] [1, 1] : !t to !r
    %s = tensor.extract_slice %e[%i, 0] [8, 32] [1, 1] : !t to !r
    %f = linalg.fill ins(%z : f32) outs(%s : !r) -> !r
    %m = linalg.matmul ins(%x, %w : !r, !t) outs(%f : !r) -> !r
    %o = tensor.extract_slice %out[%i, 0] [8, 32] [1, 1] : !t to !r
    %g = linalg.fill ins(%z : f32) outs(%o : !r) -> !r
    %r = linalg.matmul ins(%m, %w : !r, !t) outs(%g : !r) -> !r
    %u = tensor.insert_slice %r into %out[%i, 0] [8, 32] [1, 1] : !r into !t
    scf.yield %u : !t
  }
  return %a1 : !t
}
