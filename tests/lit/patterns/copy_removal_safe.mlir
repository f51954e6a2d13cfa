// RUN: pydps-opt %s --patterns=copy-removal -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=memref.alloc --implicit-check-not=memref.dealloc --implicit-check-not=.copy
// RUN: pydps check %s %t

// CHECK-LABEL: func.func @into_the_target(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
// CHECK-NEXT: return
func.func @into_the_target(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @from_the_source(
// CHECK-NEXT: linalg.add ins(%arg0, %arg0 :
func.func @from_the_source(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  memref.copy %a, %t : memref<4xf32> to memref<4xf32>
  linalg.add ins(%t, %t : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @linalg_copy(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
func.func @linalg_copy(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  linalg.copy ins(%t : memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @disjoint_views(
// CHECK: %[[HIGH:.*]] = memref.subview %arg1[4]
// CHECK: linalg.matvec {{.*}} outs(%[[HIGH]] :
func.func @disjoint_views(%m: memref<4x4xf32>, %all: memref<8xf32>) {
  %low = memref.subview %all[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %high = memref.subview %all[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%low, %low : memref<4xf32, strided<[1]>>, memref<4xf32, strided<[1]>>) outs(%t : memref<4xf32>)
  linalg.matvec ins(%m, %low : memref<4x4xf32>, memref<4xf32, strided<[1]>>) outs(%t : memref<4xf32>)
  memref.copy %t, %high : memref<4xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @destination_read_before_the_producer(
// CHECK-NEXT: linalg.mul ins(%arg1, %arg1 :
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
func.func @destination_read_before_the_producer(%a: memref<4xf32>, %out: memref<4xf32>, %other: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.mul ins(%out, %out : memref<4xf32>, memref<4xf32>) outs(%other : memref<4xf32>)
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @destination_written_before_the_producer(
// CHECK: linalg.add ins(%arg0, %arg0 : {{.*}}) outs(%arg1 :
func.func @destination_written_before_the_producer(%a: memref<4xf32>, %out: memref<4xf32>, %other: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.mul ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  linalg.add ins(%out, %other : memref<4xf32>, memref<4xf32>) outs(%other : memref<4xf32>)
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @source_read_after_the_copy(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
// CHECK-NEXT: linalg.mul ins(%arg1, %arg1 :
func.func @source_read_after_the_copy(%a: memref<4xf32>, %out: memref<4xf32>, %other: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  linalg.mul ins(%t, %t : memref<4xf32>, memref<4xf32>) outs(%other : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @copy_in_update_copy_back(
// CHECK-NEXT: linalg.add ins(%arg1, %arg0 : {{.*}}) outs(%arg1 :
func.func @copy_in_update_copy_back(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  memref.copy %out, %t : memref<4xf32> to memref<4xf32>
  linalg.add ins(%t, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// Only alloc-to-arg changes signatures.
// CHECK-LABEL: func.func @returned_argument(
// CHECK-SAME: %arg1: memref<4xf32>) -> memref<4xf32>
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
// CHECK-NEXT: return %arg1
func.func @returned_argument(%a: memref<4xf32>, %out: memref<4xf32>) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return %out : memref<4xf32>
}

// CHECK-LABEL: func.func @copied_in_every_return_block(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
// CHECK: linalg.mul ins(%arg1, %arg0 : {{.*}}) outs(%arg1 :
func.func @copied_in_every_return_block(%a: memref<4xf32>, %out: memref<4xf32>, %c: i1) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  cf.cond_br %c, ^now, ^later
^now:
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
^later:
  linalg.mul ins(%t, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}
