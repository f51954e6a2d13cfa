// What is written through the join's result is read under the buffer's first name.
!buffer = memref<4xf32>
func.func @main(%a: !buffer, %flag: i1, %seen: !buffer) {
  %first = memref.alloc() : !buffer
  linalg.add ins(%a, %a : !buffer, !buffer) outs(%first : !buffer)
  %chosen = scf.if %flag -> !buffer {
    scf.yield %first : !buffer
  } else {
    %second = memref.alloc() : !buffer
    linalg.mul ins(%a, %a : !buffer, !buffer) outs(%second : !buffer)
    scf.yield %second : !buffer
  }
  linalg.sub ins(%chosen, %a : !buffer, !buffer) outs(%chosen : !buffer)
  linalg.add ins(%first, %chosen : !buffer, !buffer) outs(%seen : !buffer)
  return
}
