// The caller reads what the copy writes.
func.func @main(%a: memref<4xf32>, %target: memref<4xf32>) {
  memref.copy %a, %target : memref<4xf32> to memref<4xf32>
  return
}
