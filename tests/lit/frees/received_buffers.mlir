// RUN: pydps check %s --patterns=copy-removal

!m = memref<4xf32>
func.func private @doubled(%a: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.add ins(%a, %a : !m, !m) outs(%t : !m)
  return %t : !m
}

// A call's result has contents before anything in the caller writes it.
func.func @main(%a: !m, %x: f32, %first: !m, %second: !m) {
  %result = call @doubled(%a) : (!m) -> !m
  %t = memref.alloc() : !m
  linalg.fill ins(%x : f32) outs(%t : !m)
  linalg.add ins(%t, %first : !m, !m) outs(%first : !m)
  memref.copy %result, %t : !m to !m
  linalg.add ins(%t, %second : !m, !m) outs(%second : !m)
  memref.dealloc %result : !m
  return
}
