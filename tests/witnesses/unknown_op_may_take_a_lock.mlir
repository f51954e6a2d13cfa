// visible only in the IR
// flags: --allow-unregistered-dialect
// Another thread may use %out until this one has the lock.
!buffer = memref<4xf32>
func.func @main(%a: !buffer, %out: !buffer, %lock: !llvm.ptr) {
  %t = memref.alloc() : !buffer
  linalg.add ins(%a, %a : !buffer, !buffer) outs(%t : !buffer)
  "my.acquire"(%lock) : (!llvm.ptr) -> ()
  memref.copy %t, %out : !buffer to !buffer
  return
}
