// The callee cannot tell from its type that all elements of %o are one.
!any = memref<4xf32, strided<[?], offset: ?>>
func.func private @f(%o: !any) {
  %one = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<4xf32>
  linalg.fill ins(%one : f32) outs(%t : memref<4xf32>)
  linalg.add ins(%t, %t : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %o : memref<4xf32> to !any
  memref.dealloc %t : memref<4xf32>
  return
}
func.func @main(%m: memref<1xf32>) {
  %all = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [0] : memref<1xf32> to memref<4xf32, strided<[0]>>
  %o = memref.cast %all : memref<4xf32, strided<[0]>> to !any
  call @f(%o) : (!any) -> ()
  return
}
