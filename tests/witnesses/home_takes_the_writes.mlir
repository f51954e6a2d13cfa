// visible only in the IR
// The memory behind a to_buffer belongs to a tensor, so no producer may be pointed at it.
// flags: --allow-unregistered-dialect
!buffer = memref<4xf32>
func.func @main(%a: !buffer, %seen: !buffer) {
  %tensor = "my.source"() : () -> tensor<4xf32>
  %lent = bufferization.to_buffer %tensor : tensor<4xf32> to !buffer
  %t = memref.alloc() : !buffer
  %one = arith.constant 1.0 : f32
  linalg.fill ins(%one : f32) outs(%t : !buffer)
  linalg.add ins(%t, %t : !buffer, !buffer) outs(%t : !buffer)
  memref.copy %t, %lent : !buffer to !buffer
  return
}
