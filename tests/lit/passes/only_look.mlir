// RUN: %run-passes %s --pass='verify' --pass='scan' > %t
// RUN: %run-passes %s --pass='record input' --pass='record kept copies' --pass='record output' | diff %t -
// RUN: FileCheck %s --input-file=%t

// These passes leave even a needless copy as it is.
// CHECK: memref.copy %alloc, %arg1 :
!m = memref<4xf32>
func.func @f(%x: f32, %out: !m) {
  %t = memref.alloc() : !m
  linalg.fill ins(%x : f32) outs(%t : !m)
  memref.copy %t, %out : !m to !m
  memref.dealloc %t : !m
  return
}
