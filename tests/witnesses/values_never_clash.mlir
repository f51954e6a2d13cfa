// Only one path copies, and on the other the target must keep its contents.
!buffer = memref<4xf32>
func.func @main(%a: !buffer, %target: !buffer, %seen: !buffer, %flag: i1) {
  %t = memref.alloc() : !buffer
  linalg.add ins(%a, %a : !buffer, !buffer) outs(%t : !buffer)
  linalg.add ins(%t, %seen : !buffer, !buffer) outs(%seen : !buffer)
  scf.if %flag {
    memref.copy %t, %target : !buffer to !buffer
  }
  return
}
