// The copy would prove that %t is as big as %out, but it never runs.
!m = memref<?xf32>
func.func @main(%x: f32, %out: !m) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %out, %c0 : !m
  %more = arith.addi %n, %c1 : index
  %t = memref.alloc(%more) : !m
  scf.for %i = %more to %n step %c1 {
    linalg.fill ins(%x : f32) outs(%t : !m)
    memref.copy %t, %out : !m to !m
  }
  %size = memref.dim %t, %c0 : !m
  memref.dealloc %t : !m
  return %size : index
}
