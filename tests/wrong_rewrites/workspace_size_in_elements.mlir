func.func @main(%a: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %t = memref.alloc(%n) : memref<?xf32>
  linalg.exp ins(%a : memref<?xf32>) outs(%t : memref<?xf32>)
  linalg.add ins(%a, %t : memref<?xf32>, memref<?xf32>) outs(%a : memref<?xf32>)
  memref.dealloc %t : memref<?xf32>
  return
}

// ----- differs: writes outside the workspace

func.func @main(%a: memref<?xf32>, %w: memref<?xi8> {pydps.workspace}) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %t = memref.view %w[%c0][%n] : memref<?xi8> to memref<?xf32>
  linalg.exp ins(%a : memref<?xf32>) outs(%t : memref<?xf32>)
  linalg.add ins(%a, %t : memref<?xf32>, memref<?xf32>) outs(%a : memref<?xf32>)
  return
}
func.func @main_workspace_size(%a: memref<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %lines = arith.ceildivsi %n, %c64 : index
  %bytes = arith.muli %lines, %c64 : index
  return %bytes : index
}
