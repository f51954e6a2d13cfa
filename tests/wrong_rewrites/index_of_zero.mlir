func.func @main(%k: index, %a: memref<4xf32>, %o: memref<4xf32>) {
  scf.index_switch %k
  case 0 {
    memref.copy %a, %o : memref<4xf32> to memref<4xf32>
    scf.yield
  }
  default {
    linalg.exp ins(%a : memref<4xf32>) outs(%o : memref<4xf32>)
  }
  return
}

// ----- differs: argument 0 = 0

func.func @main(%k: index, %a: memref<4xf32>, %o: memref<4xf32>) {
  scf.index_switch %k
  case 0 {
    scf.yield
  }
  default {
    linalg.exp ins(%a : memref<4xf32>) outs(%o : memref<4xf32>)
  }
  return
}
