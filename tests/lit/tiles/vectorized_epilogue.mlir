// RUN: pydps-opt %s --workspace -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// Tiled layers with a vectorized epilogue. No tile needs a buffer of its own.
// expect: allocs<=0 copies<=0 workspace<=8192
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
    %o = tensor.extract_slice %out[%i, 0] [8, 32] [1, 1] : !t to !r
    %f = linalg.fill ins(%z : f32) outs(%o : !r) -> !r
    %m = linalg.matmul ins(%x, %w : !r, !t) outs(%f : !r) -> !r
    %v = vector.transfer_read %m[%c0, %c0], %z {in_bounds = [true, true]} : !r, vector<8x32xf32>
    %n = arith.negf %v : vector<8x32xf32>
    %r = vector.transfer_write %n, %o[%c0, %c0] {in_bounds = [true, true]} : vector<8x32xf32>, !r
    %u = tensor.insert_slice %r into %out[%i, 0] [8, 32] [1, 1] : !r into !t
    scf.yield %u : !t
  }
  %a2 = scf.for %i = %c0 to %c32 step %c8 iter_args(%out = %e) -> !t {
    %x = tensor.extract_slice %a1[%i, 0] [8, 32] [1, 1] : !t to !r
    %o = tensor.extract_slice %out[%i, 0] [8, 32] [1, 1] : !t to !r
    %f = linalg.fill ins(%z : f32) outs(%o : !r) -> !r
    %m = linalg.matmul ins(%x, %w : !r, !t) outs(%f : !r) -> !r
    %v = vector.transfer_read %m[%c0, %c0], %z {in_bounds = [true, true]} : !r, vector<8x32xf32>
    %n = arith.negf %v : vector<8x32xf32>
    %r = vector.transfer_write %n, %o[%c0, %c0] {in_bounds = [true, true]} : vector<8x32xf32>, !r
    %u = tensor.insert_slice %r into %out[%i, 0] [8, 32] [1, 1] : !r into !t
    scf.yield %u : !t
  }
  %a3 = scf.for %i = %c0 to %c32 step %c8 iter_args(%out = %e) -> !t {
    %x = tensor.extract_slice %a2[%i, 0] [8, 32] [1, 1] : !t to !r
    %o = tensor.extract_slice %out[%i, 0] [8, 32] [1, 1] : !t to !r
    %f = linalg.fill ins(%z : f32) outs(%o : !r) -> !r
    %m = linalg.matmul ins(%x, %w : !r, !t) outs(%f : !r) -> !r
    %v = vector.transfer_read %m[%c0, %c0], %z {in_bounds = [true, true]} : !r, vector<8x32xf32>
    %n = arith.negf %v : vector<8x32xf32>
    %r = vector.transfer_write %n, %o[%c0, %c0] {in_bounds = [true, true]} : vector<8x32xf32>, !r
    %u = tensor.insert_slice %r into %out[%i, 0] [8, 32] [1, 1] : !r into !t
    scf.yield %u : !t
  }
  return %a3 : !t
}
