// RUN: pydps-opt %s --patterns=copy-removal -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// CHECK-LABEL: func.func @overlapping_views(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: memref.copy %[[T]], %subview
func.func @overlapping_views(%all: memref<8xf32>) {
  %low = memref.subview %all[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %shifted = memref.subview %all[1] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 1>>
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%low, %low : memref<4xf32, strided<[1]>>, memref<4xf32, strided<[1]>>) outs(%t : memref<4xf32>)
  memref.copy %t, %shifted : memref<4xf32> to memref<4xf32, strided<[1], offset: 1>>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @destination_read_through_a_view(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: memref.copy %[[T]], %arg1
func.func @destination_read_through_a_view(%a: memref<4xf32>, %out: memref<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %view = memref.subview %out[2] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 2>>
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %old = memref.load %view[%c0] : memref<2xf32, strided<[1], offset: 2>>
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return %old : f32
}

// CHECK-LABEL: func.func @destination_read_before_the_copy(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: memref.copy %[[T]], %arg1
func.func @destination_read_before_the_copy(%a: memref<4xf32>, %out: memref<4xf32>, %other: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  linalg.mul ins(%out, %out : memref<4xf32>, memref<4xf32>) outs(%other : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @destination_written_before_the_copy(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: memref.copy %[[T]], %arg1
func.func @destination_written_before_the_copy(%a: memref<4xf32>, %out: memref<4xf32>, %other: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  linalg.mul ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  linalg.add ins(%out, %other : memref<4xf32>, memref<4xf32>) outs(%other : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @source_written_after_the_copy(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: memref.copy %[[T]], %arg1
func.func @source_written_after_the_copy(%a: memref<4xf32>, %out: memref<4xf32>, %other: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  linalg.mul ins(%t, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  linalg.add ins(%t, %other : memref<4xf32>, memref<4xf32>) outs(%other : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @source_read_after_the_destination_changes(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: memref.copy %[[T]], %arg1
func.func @source_read_after_the_destination_changes(%a: memref<4xf32>, %out: memref<4xf32>, %other: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  linalg.mul ins(%out, %a : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  linalg.add ins(%t, %out : memref<4xf32>, memref<4xf32>) outs(%other : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @staged_source_changes(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK-NEXT: memref.copy %arg0, %[[T]]
func.func @staged_source_changes(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  memref.copy %a, %t : memref<4xf32> to memref<4xf32>
  linalg.mul ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  linalg.add ins(%t, %a : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  return
}

// The caller owns the results, and may free them.
// CHECK-LABEL: func.func @source_returned_twice(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: memref.copy %[[T]], %arg1
// CHECK-NEXT: return %[[T]], %[[T]]
func.func @source_returned_twice(%a: memref<4xf32>, %out: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  return %t, %t : memref<4xf32>, memref<4xf32>
}

// CHECK-LABEL: func.func @returned_copy_of_an_argument(
// CHECK-NEXT: %[[T:.*]] = memref.alloc
// CHECK-NEXT: memref.copy %arg0, %[[T]]
// CHECK-NEXT: return %[[T]]
func.func @returned_copy_of_an_argument(%a: memref<4xf32>) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  memref.copy %a, %t : memref<4xf32> to memref<4xf32>
  return %t : memref<4xf32>
}

// CHECK-LABEL: func.func @copied_in_one_return_block(
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: memref.copy %[[T]], %arg1
func.func @copied_in_one_return_block(%a: memref<4xf32>, %out: memref<4xf32>, %c: i1) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  cf.cond_br %c, ^commit, ^discard
^commit:
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
^discard:
  memref.dealloc %t : memref<4xf32>
  return
}
