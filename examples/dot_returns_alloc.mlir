// The dot product, bufferized with MLIR's default layouts. It returns its allocation.
!strided = memref<8xf32, strided<[?], offset: ?>>
func.func @dot(%a: !strided, %b: !strided) -> memref<f32> {
  %zero = arith.constant 0.0 : f32
  %dot = memref.alloc() {alignment = 64 : i64} : memref<f32>
  linalg.fill ins(%zero : f32) outs(%dot : memref<f32>)
  linalg.dot ins(%a, %b : !strided, !strided) outs(%dot : memref<f32>)
  return %dot : memref<f32>
}
