// The target's old contents are read after the temporary has its new ones.
!buffer = memref<4xf32>
func.func @main(%a: !buffer, %target: !buffer, %change: !buffer) {
  %t = memref.alloc() : !buffer
  linalg.add ins(%a, %a : !buffer, !buffer) outs(%t : !buffer)
  linalg.sub ins(%t, %target : !buffer, !buffer) outs(%change : !buffer)
  memref.copy %t, %target : !buffer to !buffer
  return
}
