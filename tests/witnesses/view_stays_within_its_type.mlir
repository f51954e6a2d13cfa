// All 64 bytes are used, through a view of four.
func.func @main(%a: memref<16xf32>, %o: memref<f32>) {
  %c0 = arith.constant 0 : index
  %bytes = memref.alloc() : memref<64xi8>
  %head = memref.view %bytes[%c0][] : memref<64xi8> to memref<1xf32>
  %all = memref.reinterpret_cast %head to offset: [0], sizes: [16], strides: [1] : memref<1xf32> to memref<16xf32>
  linalg.exp ins(%a : memref<16xf32>) outs(%all : memref<16xf32>)
  linalg.dot ins(%all, %all : memref<16xf32>, memref<16xf32>) outs(%o : memref<f32>)
  memref.dealloc %bytes : memref<64xi8>
  return
}
