// The source is freed, by a callee, while its copy is still in use.
!buffer = memref<4xf32>
func.func private @release(%buffer: !buffer) {
  memref.dealloc %buffer : !buffer
  return
}
func.func @main(%a: !buffer, %sum: !buffer) {
  %source = memref.alloc() : !buffer
  linalg.add ins(%a, %a : !buffer, !buffer) outs(%source : !buffer)
  %t = memref.alloc() : !buffer
  memref.copy %source, %t : !buffer to !buffer
  call @release(%source) : (!buffer) -> ()
  linalg.add ins(%t, %sum : !buffer, !buffer) outs(%sum : !buffer)
  return
}
