// RUN: pydps-opt %s --workspace -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// Row i of %new is written once the rows of %old before i are done with. So it can start just
// below %old, and the two take one row more than one of them.
// CHECK-LABEL: func.func @rising(
// CHECK-SAME: memref<1152xi8> {pydps.workspace}
func.func @rising(%in: memref<17x16xf32>, %out: memref<16x16xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %old = memref.alloc() : memref<17x16xf32>
  linalg.tanh ins(%in : memref<17x16xf32>) outs(%old : memref<17x16xf32>)
  %new = memref.alloc() : memref<16x16xf32>
  scf.for %i = %c0 to %c16 step %c1 {
    %next = arith.addi %i, %c1 : index
    %at = affine.apply affine_map<(i) -> (i)>(%i)
    %upper = memref.subview %old[%i, 0] [1, 16] [1, 1] : memref<17x16xf32> to memref<16xf32, strided<[1], offset: ?>>
    %lower = memref.subview %old[%next, 0] [1, 16] [1, 1] : memref<17x16xf32> to memref<16xf32, strided<[1], offset: ?>>
    %row = memref.subview %new[%at, 0] [1, 16] [1, 1] : memref<16x16xf32> to memref<16xf32, strided<[1], offset: ?>>
    linalg.sub ins(%upper, %lower : memref<16xf32, strided<[1], offset: ?>>, memref<16xf32, strided<[1], offset: ?>>) outs(%row : memref<16xf32, strided<[1], offset: ?>>)
  }
  linalg.matmul ins(%new, %new : memref<16x16xf32>, memref<16x16xf32>) outs(%out : memref<16x16xf32>)
  memref.dealloc %old : memref<17x16xf32>
  memref.dealloc %new : memref<16x16xf32>
  return
}

// The last rows are written first, and would land on rows that are yet to be read.
// CHECK-LABEL: func.func @falling(
// CHECK-SAME: memref<2112xi8> {pydps.workspace}
func.func @falling(%in: memref<17x16xf32>, %out: memref<16x16xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %old = memref.alloc() : memref<17x16xf32>
  linalg.tanh ins(%in : memref<17x16xf32>) outs(%old : memref<17x16xf32>)
  %new = memref.alloc() : memref<16x16xf32>
  scf.for %i = %c0 to %c16 step %c1 {
    %next = arith.addi %i, %c1 : index
    %at = affine.apply affine_map<(i) -> (15 - i)>(%i)
    %upper = memref.subview %old[%i, 0] [1, 16] [1, 1] : memref<17x16xf32> to memref<16xf32, strided<[1], offset: ?>>
    %lower = memref.subview %old[%next, 0] [1, 16] [1, 1] : memref<17x16xf32> to memref<16xf32, strided<[1], offset: ?>>
    %row = memref.subview %new[%at, 0] [1, 16] [1, 1] : memref<16x16xf32> to memref<16xf32, strided<[1], offset: ?>>
    linalg.sub ins(%upper, %lower : memref<16xf32, strided<[1], offset: ?>>, memref<16xf32, strided<[1], offset: ?>>) outs(%row : memref<16xf32, strided<[1], offset: ?>>)
  }
  linalg.matmul ins(%new, %new : memref<16x16xf32>, memref<16x16xf32>) outs(%out : memref<16x16xf32>)
  memref.dealloc %old : memref<17x16xf32>
  memref.dealloc %new : memref<16x16xf32>
  return
}

// CHECK-LABEL: func.func @read_later(
// CHECK-SAME: memref<2112xi8> {pydps.workspace}
func.func @read_later(%in: memref<17x16xf32>, %out: memref<16x16xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %old = memref.alloc() : memref<17x16xf32>
  linalg.tanh ins(%in : memref<17x16xf32>) outs(%old : memref<17x16xf32>)
  %new = memref.alloc() : memref<16x16xf32>
  scf.for %i = %c0 to %c16 step %c1 {
    %next = arith.addi %i, %c1 : index
    %at = affine.apply affine_map<(i) -> (i)>(%i)
    %upper = memref.subview %old[%i, 0] [1, 16] [1, 1] : memref<17x16xf32> to memref<16xf32, strided<[1], offset: ?>>
    %lower = memref.subview %old[%next, 0] [1, 16] [1, 1] : memref<17x16xf32> to memref<16xf32, strided<[1], offset: ?>>
    %row = memref.subview %new[%at, 0] [1, 16] [1, 1] : memref<16x16xf32> to memref<16xf32, strided<[1], offset: ?>>
    linalg.sub ins(%upper, %lower : memref<16xf32, strided<[1], offset: ?>>, memref<16xf32, strided<[1], offset: ?>>) outs(%row : memref<16xf32, strided<[1], offset: ?>>)
  }
  linalg.add ins(%old, %in : memref<17x16xf32>, memref<17x16xf32>) outs(%in : memref<17x16xf32>)
  linalg.matmul ins(%new, %new : memref<16x16xf32>, memref<16x16xf32>) outs(%out : memref<16x16xf32>)
  memref.dealloc %old : memref<17x16xf32>
  memref.dealloc %new : memref<16x16xf32>
  return
}
