func.func @main(%a: memref<8xf32>) {
  %lo = memref.subview %a[0] [7] [1] : memref<8xf32> to memref<7xf32, strided<[1]>>
  %hi = memref.subview %a[1] [7] [1] : memref<8xf32> to memref<7xf32, strided<[1], offset: 1>>
  %t = memref.alloc() : memref<7xf32>
  memref.copy %hi, %t : memref<7xf32, strided<[1], offset: 1>> to memref<7xf32>
  memref.copy %t, %lo : memref<7xf32> to memref<7xf32, strided<[1]>>
  memref.dealloc %t : memref<7xf32>
  return
}

// ----- differs: the two sides of the copy

func.func @main(%a: memref<8xf32>) {
  %lo = memref.subview %a[0] [7] [1] : memref<8xf32> to memref<7xf32, strided<[1]>>
  %hi = memref.subview %a[1] [7] [1] : memref<8xf32> to memref<7xf32, strided<[1], offset: 1>>
  memref.copy %hi, %lo : memref<7xf32, strided<[1], offset: 1>> to memref<7xf32, strided<[1]>>
  return
}
