// The kernel takes only memory space 1.
func.func private @kernel(%x: memref<4xf32>, %y: memref<4xf32, 1>) {
  linalg.mul ins(%x, %x : memref<4xf32>, memref<4xf32>) outs(%y : memref<4xf32, 1>)
  return
}
func.func @main(%a: memref<4xf32>, %target: memref<4xf32>) {
  %t = memref.alloca() : memref<4xf32, 1>
  call @kernel(%a, %t) : (memref<4xf32>, memref<4xf32, 1>) -> ()
  memref.copy %t, %target : memref<4xf32, 1> to memref<4xf32>
  return
}
