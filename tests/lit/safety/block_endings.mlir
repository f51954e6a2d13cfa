// RUN: pydps-opt %s -o %t
// RUN: pydps check %s %t

// A block that ends in ub.unreachable yields nothing.
// >>> unreachable([1, 2, 3, 4], out := zeros(4)); out.tolist()
// [1.0, 2.0, 3.0, 4.0]
func.func @unreachable(%a: memref<4xf32>, %o: memref<4xf32>) {
  %true = arith.constant true
  %r = scf.execute_region -> memref<4xf32> {
    cf.cond_br %true, ^ok, ^bad
  ^ok:
    scf.yield %a : memref<4xf32>
  ^bad:
    ub.unreachable
  }
  memref.copy %r, %o : memref<4xf32> to memref<4xf32>
  return
}
