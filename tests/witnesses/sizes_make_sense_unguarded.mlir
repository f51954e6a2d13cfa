// flags: --workspace
// without it, the output has: pydps.workspace
// Outside its guard the difference is huge, and so would be the workspace.
func.func @main(%n: i32, %o: memref<1xf32>) {
  %c0 = arith.constant 0 : index
  %k = arith.constant 8 : i32
  %one = arith.constant 1.0 : f32
  %big = arith.cmpi ugt, %n, %k : i32
  scf.if %big {
    %rest = arith.subi %n, %k : i32
    %m = arith.index_castui %rest : i32 to index
    %t = memref.alloc(%m) : memref<?x1024xf32>
    linalg.fill ins(%one : f32) outs(%t : memref<?x1024xf32>)
    %x = memref.load %t[%c0, %c0] : memref<?x1024xf32>
    memref.store %x, %o[%c0] : memref<1xf32>
    memref.dealloc %t : memref<?x1024xf32>
  }
  return
}
