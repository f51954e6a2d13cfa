// visible only in the IR
// The caller's task may use %out until it is awaited.
!buffer = memref<4xf32>
func.func @main(%a: !buffer, %out: !buffer, %task: !async.token) {
  %t = memref.alloc() : !buffer
  linalg.add ins(%a, %a : !buffer, !buffer) outs(%t : !buffer)
  async.await %task : !async.token
  memref.copy %t, %out : !buffer to !buffer
  return
}
