// RUN: pydps-opt %s --patterns=in-place -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// CHECK-LABEL: func.func @input_dies(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK-NOT: memref.alloc
// CHECK: linalg.mul ins(%[[T]], %arg0 : {{.*}}) outs(%[[T]] :
func.func @input_dies(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %u = memref.alloc() : memref<4xf32>
  linalg.mul ins(%t, %a : memref<4xf32>, memref<4xf32>) outs(%u : memref<4xf32>)
  linalg.add ins(%u, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  memref.dealloc %u : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @input_dies_behind_a_view(
// CHECK: memref.alloc
// CHECK-NOT: memref.alloc
// CHECK: linalg.mul ins(%[[FLAT:[a-z_0-9]+]], %arg0 : {{.*}}) outs(%[[FLAT]] :
func.func @input_dies_behind_a_view(%a: memref<4xf32>, %b: memref<2x2xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<2x2xf32>
  linalg.add ins(%b, %b : memref<2x2xf32>, memref<2x2xf32>) outs(%t : memref<2x2xf32>)
  %flat = memref.collapse_shape %t [[0, 1]] : memref<2x2xf32> into memref<4xf32>
  %u = memref.alloc() : memref<4xf32>
  linalg.mul ins(%flat, %a : memref<4xf32>, memref<4xf32>) outs(%u : memref<4xf32>)
  linalg.add ins(%u, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<2x2xf32>
  memref.dealloc %u : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @result_returned_twice(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK-NOT: memref.alloc
// CHECK: linalg.mul ins(%[[T]], %arg0 : {{.*}}) outs(%[[T]] :
// CHECK-NEXT: return %[[T]], %[[T]]
func.func @result_returned_twice(%a: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %u = memref.alloc() : memref<4xf32>
  linalg.mul ins(%t, %a : memref<4xf32>, memref<4xf32>) outs(%u : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  return %u, %u : memref<4xf32>, memref<4xf32>
}

// CHECK-LABEL: func.func @input_dies_in_every_return_block(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK-NOT: memref.alloc
// CHECK: linalg.mul ins(%[[T]], %arg0 : {{.*}}) outs(%[[T]] :
func.func @input_dies_in_every_return_block(%a: memref<4xf32>, %out: memref<4xf32>, %c: i1) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %u = memref.alloc() : memref<4xf32>
  linalg.mul ins(%t, %a : memref<4xf32>, memref<4xf32>) outs(%u : memref<4xf32>)
  cf.cond_br %c, ^sum, ^twice
^sum:
  linalg.add ins(%u, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  memref.dealloc %u : memref<4xf32>
  return
^twice:
  linalg.add ins(%u, %u : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  memref.dealloc %u : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @input_read_later(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: %[[U:.*]] = memref.alloc
// CHECK: linalg.mul {{.*}} outs(%[[U]] :
func.func @input_read_later(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %u = memref.alloc() : memref<4xf32>
  linalg.mul ins(%t, %a : memref<4xf32>, memref<4xf32>) outs(%u : memref<4xf32>)
  linalg.add ins(%t, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  linalg.add ins(%u, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  memref.dealloc %u : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @input_read_later_through_a_view(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: %[[U:.*]] = memref.alloc
// CHECK: linalg.mul {{.*}} outs(%[[U]] :
func.func @input_read_later_through_a_view(%a: memref<4xf32>, %out: memref<4xf32>, %half: memref<2xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %view = memref.subview %t[2] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 2>>
  %u = memref.alloc() : memref<4xf32>
  linalg.mul ins(%t, %a : memref<4xf32>, memref<4xf32>) outs(%u : memref<4xf32>)
  linalg.add ins(%view, %view : memref<2xf32, strided<[1], offset: 2>>, memref<2xf32, strided<[1], offset: 2>>) outs(%half : memref<2xf32>)
  linalg.add ins(%u, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  memref.dealloc %u : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @input_read_in_one_return_block(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: %[[U:.*]] = memref.alloc
// CHECK: linalg.mul {{.*}} outs(%[[U]] :
func.func @input_read_in_one_return_block(%a: memref<4xf32>, %out: memref<4xf32>, %c: i1) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %u = memref.alloc() : memref<4xf32>
  linalg.mul ins(%t, %a : memref<4xf32>, memref<4xf32>) outs(%u : memref<4xf32>)
  cf.cond_br %c, ^new, ^both
^new:
  linalg.add ins(%u, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  memref.dealloc %u : memref<4xf32>
  return
^both:
  linalg.add ins(%t, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  linalg.add ins(%u, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  memref.dealloc %u : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @input_also_read_transposed(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: %[[U:.*]] = memref.alloc
// CHECK: linalg.mul {{.*}} outs(%[[U]] :
func.func @input_also_read_transposed(%a: memref<4x4xf32>, %out: memref<4x4xf32>) {
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
  %flipped = memref.transpose %t (i, j) -> (j, i) : memref<4x4xf32> to memref<4x4xf32, strided<[1, 4]>>
  %u = memref.alloc() : memref<4x4xf32>
  linalg.mul ins(%t, %flipped : memref<4x4xf32>, memref<4x4xf32, strided<[1, 4]>>) outs(%u : memref<4x4xf32>)
  linalg.add ins(%u, %out : memref<4x4xf32>, memref<4x4xf32>) outs(%out : memref<4x4xf32>)
  memref.dealloc %t : memref<4x4xf32>
  memref.dealloc %u : memref<4x4xf32>
  return
}

// The old contents of %u and %t are needed at once.
// CHECK-LABEL: func.func @destination_read_before(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: %[[U:.*]] = memref.alloc
// CHECK: linalg.mul {{.*}} outs(%[[U]] :
func.func @destination_read_before(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %u = memref.alloc() : memref<4xf32>
  linalg.exp ins(%a : memref<4xf32>) outs(%u : memref<4xf32>)
  linalg.add ins(%u, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  linalg.mul ins(%t, %u : memref<4xf32>, memref<4xf32>) outs(%u : memref<4xf32>)
  linalg.add ins(%u, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  memref.dealloc %u : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @input_returned(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: %[[U:.*]] = memref.alloc
// CHECK: linalg.mul {{.*}} outs(%[[U]] :
// CHECK-NEXT: return %[[T]], %[[U]]
func.func @input_returned(%a: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %u = memref.alloc() : memref<4xf32>
  linalg.mul ins(%t, %a : memref<4xf32>, memref<4xf32>) outs(%u : memref<4xf32>)
  return %t, %u : memref<4xf32>, memref<4xf32>
}

// CHECK-LABEL: func.func @input_is_a_returned_argument(
// CHECK-NEXT: %[[U:.*]] = memref.alloc
// CHECK-NEXT: linalg.mul {{.*}} outs(%[[U]] :
func.func @input_is_a_returned_argument(%a: memref<4xf32>, %out: memref<4xf32>) -> memref<4xf32> {
  %u = memref.alloc() : memref<4xf32>
  linalg.mul ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%u : memref<4xf32>)
  linalg.add ins(%u, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %u : memref<4xf32>
  return %a : memref<4xf32>
}

// CHECK-LABEL: func.func @not_elementwise(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: %[[U:.*]] = memref.alloc
// CHECK: linalg.transpose {{.*}} outs(%[[U]] :
func.func @not_elementwise(%a: memref<4x4xf32>, %out: memref<4x4xf32>) {
  %t = memref.alloc() : memref<4x4xf32>
  linalg.add ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
  %u = memref.alloc() : memref<4x4xf32>
  linalg.transpose ins(%t : memref<4x4xf32>) outs(%u : memref<4x4xf32>) permutation = [1, 0]
  linalg.add ins(%u, %out : memref<4x4xf32>, memref<4x4xf32>) outs(%out : memref<4x4xf32>)
  memref.dealloc %t : memref<4x4xf32>
  memref.dealloc %u : memref<4x4xf32>
  return
}

// This copy is left to copy-removal.
// CHECK-LABEL: func.func @copy_stays(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: memref.copy %[[T]], %arg1
func.func @copy_stays(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}
