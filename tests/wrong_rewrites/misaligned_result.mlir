func.func @main(%x: f32) -> (memref<8xf32> {llvm.align = 64}) {
  %t = memref.alloc() {alignment = 64} : memref<8xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<8xf32>)
  return %t : memref<8xf32>
}

// ----- differs: an alignment of 64

func.func @main(%x: f32) -> (memref<8xf32> {llvm.align = 64}) {
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<8xf32>)
  return %t : memref<8xf32>
}
