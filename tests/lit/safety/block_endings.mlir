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

// Two edges of the switch need a dealloc.
func.func @llvm_switch(%a: memref<4xf32>, %c: i32, %x: f32) -> f32 {
  %t = memref.alloc() : memref<4xf32>
  linalg.exp ins(%a : memref<4xf32>) outs(%t : memref<4xf32>)
  llvm.switch %c : i32, ^end(%x : f32) [ 0: ^use, 1: ^end(%x : f32) ]
^use:
  linalg.add ins(%a, %t : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  llvm.br ^end(%x : f32)
^end(%r: f32):
  memref.dealloc %t : memref<4xf32>
  return %r : f32
}
