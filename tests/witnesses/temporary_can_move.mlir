// The temporary's address is kept in memory, and it is read through that after the target changes.
!buffer = memref<4xf32>
func.func @main(%a: !buffer, %target: !buffer, %seen: !buffer) {
  %box = memref.alloca() : memref<!buffer>
  %t = memref.alloca() : !buffer
  memref.store %t, %box[] : memref<!buffer>
  linalg.add ins(%a, %a : !buffer, !buffer) outs(%t : !buffer)
  %u = memref.alloca() : !buffer
  memref.copy %t, %u : !buffer to !buffer
  linalg.add ins(%u, %a : !buffer, !buffer) outs(%u : !buffer)
  linalg.add ins(%u, %a : !buffer, !buffer) outs(%target : !buffer)
  %kept = memref.load %box[] : memref<!buffer>
  linalg.add ins(%kept, %kept : !buffer, !buffer) outs(%seen : !buffer)
  return
}
