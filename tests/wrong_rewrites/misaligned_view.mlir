func.func @main(%a: memref<4xf64>) {
  %t = memref.alloca() : memref<4xf64>
  linalg.exp ins(%a : memref<4xf64>) outs(%t : memref<4xf64>)
  linalg.add ins(%a, %t : memref<4xf64>, memref<4xf64>) outs(%a : memref<4xf64>)
  return
}

// ----- differs: an alignment of 8

func.func @main(%a: memref<4xf64>, %w: memref<35xi8> {pydps.workspace}) {
  %c3 = arith.constant 3 : index
  %t = memref.view %w[%c3][] : memref<35xi8> to memref<4xf64>
  linalg.exp ins(%a : memref<4xf64>) outs(%t : memref<4xf64>)
  linalg.add ins(%a, %t : memref<4xf64>, memref<4xf64>) outs(%a : memref<4xf64>)
  return
}
