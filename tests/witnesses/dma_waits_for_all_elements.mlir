// visible only in the IR
// The wait is for the first element alone, so the DMA may still read the others.
!buffer = memref<4xf32>
func.func @main(%a: !buffer, %out: !buffer, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %tag = memref.alloca() : memref<1xi32>
  %t = memref.alloc() : !buffer
  memref.copy %a, %t : !buffer to !buffer
  memref.dma_start %t[%c0], %out[%c0], %c4, %tag[%c0] : !buffer, !buffer, memref<1xi32>
  memref.dma_wait %tag[%c0], %c1 : memref<1xi32>
  linalg.fill ins(%x : f32) outs(%a : !buffer)
  return
}
