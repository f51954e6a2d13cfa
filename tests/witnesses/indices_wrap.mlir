// 2^62 * 4 is 0, so the store hits the element that is loaded.
func.func @main(%a: memref<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %big = arith.constant 4611686018427387904 : index
  %nine = arith.constant 9.0 : f32
  %zero = arith.muli %big, %c4 : index
  %t = memref.alloc() : memref<4xf32>
  memref.copy %a, %t : memref<4xf32> to memref<4xf32>
  memref.store %nine, %a[%zero] : memref<4xf32>
  %x = memref.load %t[%c0] : memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return %x : f32
}
