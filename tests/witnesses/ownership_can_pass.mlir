// flags: --patterns=copy-removal
// The caller frees what it gets, so it must not get the argument.
func.func @main(%a: memref<4xf32>) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  memref.copy %a, %t : memref<4xf32> to memref<4xf32>
  return %t : memref<4xf32>
}
