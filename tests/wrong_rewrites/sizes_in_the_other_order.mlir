func.func @main(%a: memref<?xf32>, %b: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %m = memref.dim %b, %c0 : memref<?xf32>
  %t = memref.alloc(%n) : memref<?xf32>
  linalg.exp ins(%a : memref<?xf32>) outs(%t : memref<?xf32>)
  linalg.add ins(%a, %t : memref<?xf32>, memref<?xf32>) outs(%a : memref<?xf32>)
  memref.dealloc %t : memref<?xf32>
  %u = memref.alloc(%m) : memref<?xf32>
  linalg.exp ins(%b : memref<?xf32>) outs(%u : memref<?xf32>)
  linalg.add ins(%b, %u : memref<?xf32>, memref<?xf32>) outs(%b : memref<?xf32>)
  memref.dealloc %u : memref<?xf32>
  return
}

// ----- differs: writes outside an allocation

func.func @main(%a: memref<?xf32>, %b: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %m = memref.dim %b, %c0 : memref<?xf32>
  %u = memref.alloc(%m) : memref<?xf32>
  %t = memref.reinterpret_cast %u to offset: [0], sizes: [%n], strides: [1] : memref<?xf32> to memref<?xf32>
  linalg.exp ins(%a : memref<?xf32>) outs(%t : memref<?xf32>)
  linalg.add ins(%a, %t : memref<?xf32>, memref<?xf32>) outs(%a : memref<?xf32>)
  linalg.exp ins(%b : memref<?xf32>) outs(%u : memref<?xf32>)
  linalg.add ins(%b, %u : memref<?xf32>, memref<?xf32>) outs(%b : memref<?xf32>)
  memref.dealloc %u : memref<?xf32>
  return
}
