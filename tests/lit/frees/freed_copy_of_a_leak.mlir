// RUN: pydps check %s

// The copy is freed, and moves into a buffer that is not. That one's second life leaks alone.
func.func @freed_copy_of_a_leak(%a: memref<4xf32>, %dot: memref<f32>, %x: f32) {
  %leak = memref.alloc() : memref<4xf32, 1>
  %freed = memref.alloc() : memref<4xf32, 1>
  linalg.exp ins(%a : memref<4xf32>) outs(%leak : memref<4xf32, 1>)
  memref.copy %leak, %freed : memref<4xf32, 1> to memref<4xf32, 1>
  linalg.fill ins(%x : f32) outs(%leak : memref<4xf32, 1>)
  linalg.dot ins(%leak, %freed : memref<4xf32, 1>, memref<4xf32, 1>) outs(%dot : memref<f32>)
  memref.dealloc %freed : memref<4xf32, 1>
  return
}
