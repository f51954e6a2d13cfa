// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// Only a small buffer may go on the stack.
// CHECK-LABEL: func.func @small_on_stack(
// CHECK-NOT: memref.alloca
// CHECK: scf.if
// CHECK-NEXT: memref.alloca
// >>> small_on_stack(8_000_000)
// 2.0
func.func @small_on_stack(%n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %limit = arith.constant 16 : index
  %one = arith.constant 1.0 : f32
  %t = memref.alloc(%n) : memref<?xf32>
  linalg.fill ins(%one : f32) outs(%t : memref<?xf32>)
  linalg.add ins(%t, %t : memref<?xf32>, memref<?xf32>) outs(%t : memref<?xf32>)
  %x = memref.load %t[%c0] : memref<?xf32>
  %small = arith.cmpi sle, %n, %limit : index
  %r = scf.if %small -> f32 {
    %s = memref.alloca(%n) {alignment = 64} : memref<?xf32>
    memref.copy %t, %s : memref<?xf32> to memref<?xf32>
    %y = memref.load %s[%c0] {alignment = 64} : memref<?xf32>
    scf.yield %y : f32
  } else {
    scf.yield %x : f32
  }
  memref.dealloc %t : memref<?xf32>
  return %r : f32
}

// CHECK-LABEL: func.func @write_after_assert(
// CHECK-NOT: memref.subview
// CHECK: cf.assert
// CHECK-NEXT: memref.subview
// CHECK-NEXT: memref.copy
// >>> write_after_assert(1.0, 3, out := zeros(8)); out.tolist()
// [0.0, 0.0, 0.0, 2.0, 2.0, 2.0, 2.0, 0.0]
func.func @write_after_assert(%x: f32, %at: index, %o: memref<8xf32>) {
  %last = arith.constant 4 : index
  %t = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  linalg.add ins(%t, %t : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %fits = arith.cmpi ule, %at, %last : index
  cf.assert %fits, "offset out of range"
  %w = memref.subview %o[%at] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  memref.copy %t, %w : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>
  memref.dealloc %t : memref<4xf32>
  return
}

// The stack must not grow with each round.
// CHECK-LABEL: func.func @alloca_in_loop_of_blocks(
// CHECK: cf.br
// CHECK-NOT: memref.alloca
func.func @alloca_in_loop_of_blocks(%x: f32, %o: memref<1024xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.alloca() : memref<1024xf32>
  cf.br ^loop(%c0 : index)
^loop(%i: index):
  %u = memref.alloc() : memref<1024xf32>
  linalg.transpose ins(%o : memref<1024xf32>) outs(%t : memref<1024xf32>) permutation = [0]
  memref.store %x, %t[%c0] : memref<1024xf32>
  memref.copy %t, %u : memref<1024xf32> to memref<1024xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<1024xf32>)
  linalg.add ins(%t, %o : memref<1024xf32>, memref<1024xf32>) outs(%t : memref<1024xf32>)
  %p = memref.load %u[%c1] : memref<1024xf32>
  %q = memref.load %t[%c1] : memref<1024xf32>
  %s = arith.addf %p, %q : f32
  memref.store %s, %o[%c0] : memref<1024xf32>
  memref.dealloc %u : memref<1024xf32>
  %j = arith.addi %i, %c1 : index
  %more = arith.cmpi slt, %j, %n : index
  cf.cond_br %more, ^loop(%j : index), ^end
^end:
  return
}

// The caller works out the size before the assert has run.
// CHECK-LABEL: func.func @divides_after_assert(
// CHECK: %[[SAFE:.*]] = arith.maxui %arg1
// CHECK-NEXT: arith.divui %arg0, %[[SAFE]]
// >>> divides_after_assert(8, 2, 5.0)
// 5.0
func.func private @parts(%n: index, %d: index, %x: f32) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %ok = arith.cmpi ne, %d, %c0 : index
  cf.assert %ok, "d is zero"
  %s = arith.divui %n, %d : index
  %t = memref.alloc(%s) : memref<?xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<?xf32>)
  return %t : memref<?xf32>
}
func.func @divides_after_assert(%n: index, %d: index, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %r = call @parts(%n, %d, %x) : (index, index, f32) -> memref<?xf32>
  %v = memref.load %r[%c0] : memref<?xf32>
  memref.dealloc %r : memref<?xf32>
  return %v : f32
}

// CHECK-LABEL: func.func @alloca_after_loop_of_blocks(
// CHECK: ^bb3:
// CHECK-NEXT: memref.alloca
func.func @alloca_after_loop_of_blocks(%x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^loop(%c0 : index)
^loop(%i: index):
  %t = memref.alloc() : memref<1024xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<1024xf32>)
  memref.store %x, %t[%c0] : memref<1024xf32>
  %j = arith.addi %i, %c1 : index
  %more = arith.cmpi slt, %j, %n : index
  cf.cond_br %more, ^again, ^end
^again:
  memref.dealloc %t : memref<1024xf32>
  cf.br ^loop(%j : index)
^end:
  %h = memref.alloca() : memref<1024xf32>
  memref.copy %t, %h : memref<1024xf32> to memref<1024xf32>
  memref.dealloc %t : memref<1024xf32>
  %y = memref.load %h[%c0] : memref<1024xf32>
  memref.store %y, %h[%c1] {alignment = 4} : memref<1024xf32>
  %p = memref.extract_aligned_pointer_as_index %h : memref<1024xf32> -> index
  return
}

// CHECK-LABEL: func.func @cast_under_its_guard(
// CHECK-NOT: memref.cast
// CHECK: scf.if
func.func @cast_under_its_guard(%a: memref<?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %t = memref.alloc() : memref<4xf32>
  %d = memref.dim %a, %c0 : memref<?xf32>
  %fits = arith.cmpi eq, %d, %c4 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.if %fits {
      %v = memref.cast %a : memref<?xf32> to memref<4xf32>
      linalg.add ins(%v, %v : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
      memref.copy %t, %v : memref<4xf32> to memref<4xf32>
    }
  }
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @subview_in_a_loop_that_may_be_empty(
// CHECK-NOT: memref.subview
// CHECK: scf.for
func.func @subview_in_a_loop_that_may_be_empty(%a: memref<?xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %t = memref.alloc() : memref<4xf32>
  %d = memref.dim %a, %c0 : memref<?xf32>
  %n = arith.divui %d, %c4 : index
  scf.for %i = %c0 to %n step %c1 {
    %v = memref.subview %a[0] [4] [1] : memref<?xf32> to memref<4xf32, strided<[1]>>
    linalg.add ins(%v, %v : memref<4xf32, strided<[1]>>, memref<4xf32, strided<[1]>>) outs(%t : memref<4xf32>)
    memref.copy %t, %v : memref<4xf32> to memref<4xf32, strided<[1]>>
  }
  memref.dealloc %t : memref<4xf32>
  return
}
