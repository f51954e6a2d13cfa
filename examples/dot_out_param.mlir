// The dot product, bufferized with MLIR's default layouts. It fills its out-param by a copy.
!strided = memref<8xf32, strided<[?], offset: ?>>
func.func @dot(%a: !strided, %b: !strided, %out: memref<f32>) {
  %zero = arith.constant 0.0 : f32
  %dot = memref.alloc() {alignment = 64 : i64} : memref<f32>
  linalg.fill ins(%zero : f32) outs(%dot : memref<f32>)
  linalg.dot ins(%a, %b : !strided, !strided) outs(%dot : memref<f32>)
  memref.copy %dot, %out : memref<f32> to memref<f32>
  memref.dealloc %dot : memref<f32>
  return
}
