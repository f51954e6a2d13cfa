// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// A temporary that is copied out through its transpose moves into the transposed target.
// CHECK-LABEL: func.func @copy_of_a_transposed_view(
// CHECK-NOT: {{memref.alloc|memref.copy}}
// CHECK: return
func.func @copy_of_a_transposed_view(%a: memref<4x3xf32>, %o: memref<3x4xf32>) {
  %t = memref.alloc() : memref<4x3xf32>
  linalg.add ins(%a, %a : memref<4x3xf32>, memref<4x3xf32>) outs(%t : memref<4x3xf32>)
  %v = memref.transpose %t (i, j) -> (j, i) : memref<4x3xf32> to memref<3x4xf32, strided<[1, 3], offset: 0>>
  memref.copy %v, %o : memref<3x4xf32, strided<[1, 3], offset: 0>> to memref<3x4xf32>
  memref.dealloc %t : memref<4x3xf32>
  return
}

// A transposed target moves above the producer, as a subview does.
// CHECK-LABEL: func.func @target_made_after_the_producer(
// CHECK-NOT: {{memref.alloc|memref.copy}}
// CHECK: return
func.func @target_made_after_the_producer(%a: memref<4x3xf32>, %o: memref<3x4xf32>) {
  %t = memref.alloc() : memref<4x3xf32>
  linalg.add ins(%a, %a : memref<4x3xf32>, memref<4x3xf32>) outs(%t : memref<4x3xf32>)
  %y = memref.transpose %o (i, j) -> (j, i) : memref<3x4xf32> to memref<4x3xf32, strided<[1, 4], offset: 0>>
  memref.copy %t, %y : memref<4x3xf32> to memref<4x3xf32, strided<[1, 4], offset: 0>>
  memref.dealloc %t : memref<4x3xf32>
  return
}

// Two halves that reinterpret_cast makes are disjoint.
// CHECK-LABEL: func.func @reinterpreted_halves(
// CHECK-NOT: {{memref.alloc|memref.copy}}
// CHECK: return
func.func @reinterpreted_halves(%a: memref<8xf32>, %m: memref<4x4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  %x = memref.reinterpret_cast %a to offset: [0], sizes: [4], strides: [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 0>>
  %y = memref.reinterpret_cast %a to offset: [4], sizes: [4], strides: [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %k = arith.constant 0.0 : f32
  linalg.fill ins(%k : f32) outs(%t : memref<4xf32>)
  linalg.matvec ins(%m, %x : memref<4x4xf32>, memref<4xf32, strided<[1], offset: 0>>) outs(%t : memref<4xf32>)
  memref.copy %t, %y : memref<4xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.dealloc %t : memref<4xf32>
  return
}

// A vector that spans one row can be stored in a window, whichever row it is.
// CHECK-LABEL: func.func @vector_rows(
// CHECK-NOT: {{memref.alloc|memref.copy}}
// CHECK: return
func.func @vector_rows(%a: memref<4x8xf32>, %o: memref<4x16xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %t = memref.alloc() : memref<4x8xf32>
  scf.for %i = %c0 to %n step %c1 {
    %v = vector.load %a[%i, %c0] : memref<4x8xf32>, vector<8xf32>
    vector.store %v, %t[%i, %c0] : memref<4x8xf32>, vector<8xf32>
  }
  %y = memref.subview %o[0, 8] [4, 8] [1, 1] : memref<4x16xf32> to memref<4x8xf32, strided<[16, 1], offset: 8>>
  memref.copy %t, %y : memref<4x8xf32> to memref<4x8xf32, strided<[16, 1], offset: 8>>
  memref.dealloc %t : memref<4x8xf32>
  return
}

// The caller reaches the whole allocation through the returned window, so that stays returned.
// CHECK-LABEL: func.func private @window(
// CHECK-SAME: -> memref<4xf32, strided<[1], offset: 2>>
func.func private @window(%a: memref<8xf32>) -> memref<4xf32, strided<[1], offset: 2>> {
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %w = memref.subview %t[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  return %w : memref<4xf32, strided<[1], offset: 2>>
}
func.func @looks_out_of_a_window(%a: memref<8xf32>, %o: memref<8xf32>) {
  %r = call @window(%a) : (memref<8xf32>) -> memref<4xf32, strided<[1], offset: 2>>
  %all = memref.reinterpret_cast %r to offset: [0], sizes: [8], strides: [1] : memref<4xf32, strided<[1], offset: 2>> to memref<8xf32>
  memref.copy %all, %o : memref<8xf32> to memref<8xf32>
  memref.dealloc %all : memref<8xf32>
  return
}

// An unranked result stays returned.
// CHECK-LABEL: func.func private @unranked(
// CHECK-SAME: -> memref<*xf32>
func.func private @unranked(%a: memref<4xf32>) -> memref<*xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %u = memref.cast %t : memref<4xf32> to memref<*xf32>
  return %u : memref<*xf32>
}
func.func @unranked_result(%a: memref<4xf32>) -> memref<4xf32> {
  %r = call @unranked(%a) : (memref<4xf32>) -> memref<*xf32>
  %s = memref.cast %r : memref<*xf32> to memref<4xf32>
  %t = memref.alloc() : memref<4xf32>
  memref.copy %r, %t : memref<*xf32> to memref<4xf32>
  linalg.add ins(%t, %s : memref<4xf32>, memref<4xf32>) outs(%s : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  return %s : memref<4xf32>
}

// The window is contiguous and static, and the temporary that moves into it is dynamic.
// CHECK-LABEL: func.func @dynamic_rows_in_a_static_window(
// CHECK-NOT: {{memref.alloc|memref.copy}}
// CHECK: return
func.func @dynamic_rows_in_a_static_window(%a: memref<?x?xf32>, %out: memref<4x4xf32>, %n: index) {
  %t = memref.alloc(%n) : memref<?x4xf32>
  %part = memref.subview %a[0, 0] [%n, 4] [1, 1] : memref<?x?xf32> to memref<?x4xf32, strided<[?, 1]>>
  linalg.add ins(%part, %part : memref<?x4xf32, strided<[?, 1]>>, memref<?x4xf32, strided<[?, 1]>>) outs(%t : memref<?x4xf32>)
  %window = memref.subview %out[0, 0] [2, 4] [1, 1] : memref<4x4xf32> to memref<2x4xf32, strided<[4, 1]>>
  linalg.copy ins(%t : memref<?x4xf32>) outs(%window : memref<2x4xf32, strided<[4, 1]>>)
  memref.dealloc %t : memref<?x4xf32>
  return
}
