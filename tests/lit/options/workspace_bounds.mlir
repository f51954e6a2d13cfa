// RUN: pydps-opt %s --workspace -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// The loop carries a window and reaches the whole allocation through it.
// CHECK-LABEL: func.func @carried_window(
func.func @carried_window(%n: index, %a: memref<8xf32>, %o: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : memref<8xf32>
  linalg.add ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>)
  %w = memref.subview %t[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 0>>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %w) -> memref<4xf32, strided<[1], offset: 0>> {
    %u = memref.alloc() : memref<8xf32>
    %all = memref.reinterpret_cast %x to offset: [0], sizes: [8], strides: [1] : memref<4xf32, strided<[1], offset: 0>> to memref<8xf32>
    linalg.add ins(%all, %all : memref<8xf32>, memref<8xf32>) outs(%u : memref<8xf32>)
    memref.dealloc %all : memref<8xf32>
    %v = memref.subview %u[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 0>>
    scf.yield %v : memref<4xf32, strided<[1], offset: 0>>
  }
  %all = memref.reinterpret_cast %r to offset: [0], sizes: [8], strides: [1] : memref<4xf32, strided<[1], offset: 0>> to memref<8xf32>
  memref.copy %all, %o : memref<8xf32> to memref<8xf32>
  memref.dealloc %all : memref<8xf32>
  return
}

// Outside the branch this size would be huge, so it must not count for the workspace.
// CHECK-LABEL: func.func @size_in_an_untaken_branch(
// CHECK-NOT: pydps.workspace
// CHECK: scf.if
// CHECK: memref.alloc
func.func @size_in_an_untaken_branch(%o: memref<4xf32>, %n: index) {
  %c3 = arith.constant 3 : index
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %z = arith.cmpi uge, %n, %c3 : index
  scf.if %z {
    %q = arith.subi %n, %c3 : index
    %h = arith.divui %q, %c2 : index
    %h2 = arith.divui %h, %c3 : index
    %h3 = arith.divui %h2, %c3 : index
    %h4 = arith.addi %h3, %c3 : index
    %t = memref.alloc(%h4) : memref<?xf32>
    %k = arith.constant 1.0 : f32
    linalg.fill ins(%k : f32) outs(%t : memref<?xf32>)
    %x = memref.load %t[%c0] : memref<?xf32>
    memref.store %x, %o[%c0] : memref<4xf32>
    memref.dealloc %t : memref<?xf32>
  }
  return
}

// A tile of at most four elements has a place in the workspace.
// CHECK-LABEL: func.func @partial_tile(
// CHECK-SAME: memref<16xi8> {pydps.workspace}
// CHECK-NOT: memref.alloc
func.func @partial_tile(%a: memref<?xf32>, %o: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %d = memref.dim %a, %c0 : memref<?xf32>
  scf.for %i = %c0 to %d step %c4 {
    %s = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%d]
    %x = memref.subview %a[%i] [%s] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    %y = memref.subview %o[%i] [%s] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    %t = memref.alloc(%s) : memref<?xf32>
    linalg.add ins(%x, %x : memref<?xf32, strided<[1], offset: ?>>, memref<?xf32, strided<[1], offset: ?>>) outs(%t : memref<?xf32>)
    linalg.add ins(%t, %y : memref<?xf32>, memref<?xf32, strided<[1], offset: ?>>) outs(%y : memref<?xf32, strided<[1], offset: ?>>)
    memref.dealloc %t : memref<?xf32>
  }
  return
}
