// The source changes while its old contents wait in the other memory space.
!buffer = memref<4xf32>
func.func @main(%a: !buffer, %out: !buffer) {
  %between = memref.alloca() : memref<4xf32, 1>
  memref.copy %a, %between : !buffer to memref<4xf32, 1>
  linalg.add ins(%a, %a : !buffer, !buffer) outs(%a : !buffer)
  memref.copy %between, %out : memref<4xf32, 1> to !buffer
  return
}
