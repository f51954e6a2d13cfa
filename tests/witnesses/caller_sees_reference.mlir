// The caller writes an argument through the result.
!buffer = memref<4xf32>
func.func private @choose(%x: !buffer, %y: !buffer, %flag: i1) -> !buffer {
  %chosen = arith.select %flag, %x, %y : !buffer
  return %chosen : !buffer
}
func.func @main(%a: !buffer, %b: !buffer, %flag: i1) {
  %target = call @choose(%a, %b, %flag) : (!buffer, !buffer, i1) -> !buffer
  linalg.add ins(%a, %b : !buffer, !buffer) outs(%target : !buffer)
  return
}
