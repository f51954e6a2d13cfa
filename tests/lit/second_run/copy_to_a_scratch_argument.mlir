// RUN: pydps-opt %s --donate 0 --workspace -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t --donate 0
// RUN: pydps-opt %t --donate 0 --workspace | diff %t -

// Only the plan puts %squares where it overwrites what the copy leaves.
// CHECK: memref.reinterpret_cast %arg0
!m = memref<4xf32>
!square = memref<2x2xf32>
func.func @main(%scratch: !m, %x: !m, %y: !square, %out: !square) {
  memref.copy %x, %scratch : !m to !m
  %squares = memref.alloc() : !square
  linalg.square ins(%y : !square) outs(%squares : !square)
  linalg.matmul ins(%squares, %y : !square, !square) outs(%out : !square)
  memref.dealloc %squares : !square
  return
}
