// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// A size that bounds an affine loop must stay a valid symbol.

// >>> size_answered(3, out := zeros(8)); out.tolist()
// [1.0, 1.0, 1.0, 0.0, 1.0, 1.0, 1.0, 0.0]
func.func @size_answered(%k: i32, %o: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %n = arith.index_cast %k : i32 to index
  %t = memref.alloc(%n) : memref<?xf32>
  affine.for %i = 0 to 2 {
    %d = memref.dim %t, %c0 : memref<?xf32>
    affine.for %j = 0 to %d {
      affine.store %one, %o[%j] : memref<8xf32>
    }
  }
  linalg.fill ins(%one : f32) outs(%t : memref<?xf32>)
  affine.for %j = 0 to %n {
    %x = affine.load %t[%j] : memref<?xf32>
    affine.store %x, %o[%j + 4] : memref<8xf32>
  }
  memref.dealloc %t : memref<?xf32>
  return
}

// CHECK-LABEL: func.func @size_of_placed_buffer(
// CHECK-NOT: memref.alloc
// >>> size_of_placed_buffer(2, [range(8)] * 8, out := zeros(8, 8)); out.sum(1).tolist()
// [1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
func.func @size_of_placed_buffer(%k: i32, %a: memref<8x8xf32>, %o: memref<8x8xf32>) {
  %c0 = arith.constant 0 : index
  %n = arith.index_cast %k : i32 to index
  affine.for %i = 0 to 2 {
    %t = memref.alloc(%n) : memref<?xf32>
    %d = memref.dim %t, %c0 : memref<?xf32>
    affine.for %j = 0 to %d {
      %x = affine.load %a[%i, %j] : memref<8x8xf32>
      affine.store %x, %t[%j] : memref<?xf32>
    }
    %row = memref.subview %o[%i, 0] [1, %n] [1, 1] : memref<8x8xf32> to memref<?xf32, strided<[1], offset: ?>>
    memref.copy %t, %row : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    memref.dealloc %t : memref<?xf32>
  }
  return
}

// affine.apply takes the size as a symbol, but not the loop's variable.
// CHECK-LABEL: func.func @size_is_loop_variable(
// CHECK-NOT: memref.alloc
// CHECK: return
func.func @size_is_loop_variable(%a: memref<8xf32>, %o: memref<8xindex>) {
  affine.for %i = 1 to 8 {
    %t = memref.alloc(%i) : memref<?xf32>
    %c0 = arith.constant 0 : index
    %d = memref.dim %t, %c0 : memref<?xf32>
    %e = affine.apply affine_map<()[s0] -> (s0 * 2)>()[%d]
    affine.store %e, %o[%i] : memref<8xindex>
    %s = memref.subview %a[0] [%i] [1] : memref<8xf32> to memref<?xf32, strided<[1]>>
    linalg.add ins(%s, %s : memref<?xf32, strided<[1]>>, memref<?xf32, strided<[1]>>) outs(%t : memref<?xf32>)
    memref.copy %t, %s : memref<?xf32> to memref<?xf32, strided<[1]>>
    memref.dealloc %t : memref<?xf32>
  }
  return
}

// The size is a symbol only while %t is made outside the branch.
func.func @size_of_unknown_axis(%a: memref<4x4xf32>, %c: i1, %k: index, %m: index) {
  %t = memref.alloc(%m, %m) : memref<?x?xf32>
  %x = arith.constant 1.0 : f32
  scf.if %c {
    linalg.fill ins(%x : f32) outs(%t : memref<?x?xf32>)
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %axis = arith.remui %k, %c1 : index
    %d = memref.dim %t, %axis : memref<?x?xf32>
    affine.for %i = 0 to %d {
      %v = affine.load %t[%i, 0] : memref<?x?xf32>
      affine.store %v, %a[0, 0] : memref<4x4xf32>
    }
  }
  memref.dealloc %t : memref<?x?xf32>
  return
}
