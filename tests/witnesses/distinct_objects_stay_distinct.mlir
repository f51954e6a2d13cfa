// without it, the output has: memref.distinct_objects %arg0, %arg0
// Once the copy has gone, the two are one buffer.
!buffer = memref<4xf32>
func.func @main(%a: !buffer, %out: !buffer) {
  %t = memref.alloc() : !buffer
  memref.copy %a, %t : !buffer to !buffer
  %x, %y = memref.distinct_objects %a, %t : !buffer, !buffer
  linalg.add ins(%x, %y : !buffer, !buffer) outs(%out : !buffer)
  return
}
