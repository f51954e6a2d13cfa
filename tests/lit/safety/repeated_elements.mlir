// RUN: pydps-opt %s --fold-views -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// A folded broadcast has four elements, so it cannot take twelve sums in place.
// CHECK-LABEL: func.func @folded_broadcast(
// CHECK-NOT: linalg.broadcast
// CHECK: linalg.add {{.*}} outs(%{{.*}} : memref<3x4xf32>)
func.func @folded_broadcast(%a: memref<4xf32>, %b: memref<3x4xf32>, %o: memref<3x4xf32>) {
  %s = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%s : memref<4xf32>)
  %v = memref.alloc() : memref<3x4xf32>
  linalg.broadcast ins(%s : memref<4xf32>) outs(%v : memref<3x4xf32>) dimensions = [0]
  %t = memref.alloc() : memref<3x4xf32>
  linalg.add ins(%v, %b : memref<3x4xf32>, memref<3x4xf32>) outs(%t : memref<3x4xf32>)
  linalg.add ins(%t, %o : memref<3x4xf32>, memref<3x4xf32>) outs(%o : memref<3x4xf32>)
  memref.dealloc %s : memref<4xf32>
  memref.dealloc %t : memref<3x4xf32>
  memref.dealloc %v : memref<3x4xf32>
  return
}

// Nor can a view to which the program gives a zero stride.
// CHECK-LABEL: func.func @zero_stride(
// CHECK-NOT: outs(%reinterpret_cast
func.func @zero_stride(%a: memref<4xf32>, %b: memref<3x4xf32>, %o: memref<3x4xf32>) {
  %s = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%s : memref<4xf32>)
  %v = memref.reinterpret_cast %s to offset: [0], sizes: [3, 4], strides: [0, 1] : memref<4xf32> to memref<3x4xf32, strided<[0, 1], offset: 0>>
  %t = memref.alloc() : memref<3x4xf32>
  linalg.add ins(%v, %b : memref<3x4xf32, strided<[0, 1], offset: 0>>, memref<3x4xf32>) outs(%t : memref<3x4xf32>)
  linalg.add ins(%t, %o : memref<3x4xf32>, memref<3x4xf32>) outs(%o : memref<3x4xf32>)
  memref.dealloc %s : memref<4xf32>
  memref.dealloc %t : memref<3x4xf32>
  return
}

// The rows of the result are one row, and the caller stores into it. It must stay returned.
// CHECK-LABEL: func.func private @rows(
// CHECK-SAME: -> memref<3x4xf32, strided<[0, 1]>>
func.func private @rows(%a: memref<4xf32>) -> memref<3x4xf32, strided<[0, 1], offset: 0>> {
  %s = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%s : memref<4xf32>)
  %v = memref.reinterpret_cast %s to offset: [0], sizes: [3, 4], strides: [0, 1] : memref<4xf32> to memref<3x4xf32, strided<[0, 1], offset: 0>>
  return %v : memref<3x4xf32, strided<[0, 1], offset: 0>>
}
func.func @store_shows_in_every_row(%a: memref<4xf32>, %o: memref<3x4xf32>) {
  %c0 = arith.constant 0 : index
  %r = call @rows(%a) : (memref<4xf32>) -> memref<3x4xf32, strided<[0, 1], offset: 0>>
  %k = arith.constant 9.0 : f32
  memref.store %k, %r[%c0, %c0] : memref<3x4xf32, strided<[0, 1], offset: 0>>
  linalg.add ins(%r, %r : memref<3x4xf32, strided<[0, 1], offset: 0>>, memref<3x4xf32, strided<[0, 1], offset: 0>>) outs(%o : memref<3x4xf32>)
  memref.dealloc %r : memref<3x4xf32, strided<[0, 1], offset: 0>>
  return
}

// The caller passes a zero stride for %b, so no sum can be computed there.
// CHECK-LABEL: func.func private @clear(
// CHECK: linalg.add {{.*}} outs(%alloc
func.func private @clear(%a: memref<4xf32>, %b: memref<4xf32, strided<[?], offset: ?>>, %o: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  linalg.add ins(%t, %o : memref<4xf32>, memref<4xf32>) outs(%o : memref<4xf32>)
  %k = arith.constant 0.0 : f32
  linalg.fill ins(%k : f32) outs(%t : memref<4xf32>)
  memref.copy %t, %b : memref<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  memref.dealloc %t : memref<4xf32>
  return
}
func.func @passes_zero_stride(%a: memref<4xf32>, %s: memref<1xf32>, %o: memref<4xf32>) {
  %v = memref.reinterpret_cast %s to offset: [0], sizes: [4], strides: [0] : memref<1xf32> to memref<4xf32, strided<[0], offset: 0>>
  %w = memref.cast %v : memref<4xf32, strided<[0], offset: 0>> to memref<4xf32, strided<[?], offset: ?>>
  call @clear(%a, %w, %o) : (memref<4xf32>, memref<4xf32, strided<[?], offset: ?>>, memref<4xf32>) -> ()
  return
}
