// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// The result of a realloc is freed once it is copied out.
// CHECK-LABEL: func.func @returned_realloc(
// CHECK: %[[GROWN:.*]] = memref.realloc
// CHECK: memref.dealloc %[[GROWN]]
func.func @returned_realloc(%a: memref<4xf32>) -> memref<8xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %r = memref.realloc %t : memref<4xf32> to memref<8xf32>
  %w = memref.subview %r[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.copy %a, %w : memref<4xf32> to memref<4xf32, strided<[1], offset: 4>>
  return %r : memref<8xf32>
}

// Each result is either allocation, and one address is observed. Both are freed, once.
// CHECK-LABEL: func.func @swapped_by_a_loop(
func.func @swapped_by_a_loop(%a: memref<4xf32>, %n: index) -> (memref<4xf32>, memref<4xf32>, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : memref<4xf32>
  %u = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  %k = arith.constant 1.0 : f32
  linalg.fill ins(%k : f32) outs(%u : memref<4xf32>)
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %t, %y = %u) -> (memref<4xf32>, memref<4xf32>) {
    scf.yield %y, %x : memref<4xf32>, memref<4xf32>
  }
  %p = memref.extract_aligned_pointer_as_index %t : memref<4xf32> -> index
  %z = arith.subi %p, %p : index
  return %r#0, %r#1, %z : memref<4xf32>, memref<4xf32>, index
}

// The callee returns a buffer and whether the caller owns it, so the buffer stays returned.
// CHECK-LABEL: func.func private @with_flag(
// CHECK-SAME: -> (memref<4xf32>, i1)
func.func private @with_flag(%a: memref<4xf32>, %n: index) -> (memref<4xf32>, i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %no = arith.constant false
  %yes = arith.constant true
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %own = %no) -> (memref<4xf32>, i1) {
    %u = memref.alloc() : memref<4xf32>
    linalg.add ins(%x, %x : memref<4xf32>, memref<4xf32>) outs(%x : memref<4xf32>)
    linalg.add ins(%x, %x : memref<4xf32>, memref<4xf32>) outs(%u : memref<4xf32>)
    scf.if %own {
      memref.dealloc %x : memref<4xf32>
    }
    scf.yield %u, %yes : memref<4xf32>, i1
  }
  return %r#0, %r#1 : memref<4xf32>, i1
}
func.func @owned_if_flagged(%a: memref<4xf32>, %n: index, %o: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  memref.copy %a, %t : memref<4xf32> to memref<4xf32>
  %r, %own = call @with_flag(%t, %n) : (memref<4xf32>, index) -> (memref<4xf32>, i1)
  linalg.add ins(%r, %r : memref<4xf32>, memref<4xf32>) outs(%o : memref<4xf32>)
  scf.if %own {
    memref.dealloc %r : memref<4xf32>
  }
  memref.dealloc %t : memref<4xf32>
  return
}

// The caller frees its own buffer through the result, which a copy would not do.
// CHECK-LABEL: func.func private @same_or_new(
// CHECK-SAME: -> memref<4xf32>
func.func private @same_or_new(%a: memref<4xf32>, %c: i1) -> memref<4xf32> {
  %r = scf.if %c -> memref<4xf32> {
    %t = memref.alloc() : memref<4xf32>
    linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
    memref.dealloc %a : memref<4xf32>
    scf.yield %t : memref<4xf32>
  } else {
    scf.yield %a : memref<4xf32>
  }
  return %r : memref<4xf32>
}
func.func @freed_through_the_result(%a: memref<4xf32>, %c: i1, %o: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  memref.copy %a, %t : memref<4xf32> to memref<4xf32>
  %r = call @same_or_new(%t, %c) : (memref<4xf32>, i1) -> memref<4xf32>
  linalg.add ins(%r, %r : memref<4xf32>, memref<4xf32>) outs(%o : memref<4xf32>)
  memref.dealloc %r : memref<4xf32>
  return
}

// Nobody frees a constant, so a loop must not come to carry a copy of it.
// CHECK-LABEL: func.func private @constant(
memref.global "private" constant @ones : memref<4xf32> = dense<1.0>
func.func private @constant() -> memref<4xf32> {
  %g = memref.get_global @ones : memref<4xf32>
  return %g : memref<4xf32>
}
func.func @constant_carried_by_a_loop(%a: memref<4xf32>, %n: index, %o: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a) -> memref<4xf32> {
    linalg.add ins(%x, %o : memref<4xf32>, memref<4xf32>) outs(%o : memref<4xf32>)
    %y = func.call @constant() : () -> memref<4xf32>
    scf.yield %y : memref<4xf32>
  }
  linalg.add ins(%r, %o : memref<4xf32>, memref<4xf32>) outs(%o : memref<4xf32>)
  return
}

// The realloc frees the buffer of %y, so pydps must not.
// CHECK-LABEL: func.func @realloc_of_a_tensor(
// CHECK: memref.realloc
// CHECK: memref.dealloc
// CHECK-NOT: memref.dealloc
func.func @realloc_of_a_tensor(%a: tensor<4xf32>, %o: memref<8xf32>) {
  %e = tensor.empty() : tensor<4xf32>
  %y = linalg.add ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %m = bufferization.to_buffer %y : tensor<4xf32> to memref<4xf32>
  %r = memref.realloc %m : memref<4xf32> to memref<8xf32>
  %k = arith.constant 1.0 : f32
  linalg.fill ins(%k : f32) outs(%r : memref<8xf32>)
  memref.copy %r, %o : memref<8xf32> to memref<8xf32>
  memref.dealloc %r : memref<8xf32>
  return
}

// What an affine loop yields as a tensor must not leak.
// CHECK-LABEL: func.func @affine_loop_on_tensors(
// CHECK-NOT: tensor<
func.func @affine_loop_on_tensors(%a: tensor<4xf32>) -> tensor<4xf32> {
  %r = affine.for %i = 0 to 3 iter_args(%x = %a) -> tensor<4xf32> {
    %e = tensor.empty() : tensor<4xf32>
    %y = linalg.add ins(%x, %x : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
    affine.yield %y : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// The deallocation pipeline compares addresses before a free. That does not pin the result.
// CHECK-LABEL: func.func private @double(
// CHECK-NOT: {{memref.copy|extract_aligned_pointer}}
func.func private @double(%arg0: memref<?xf32, strided<[?], offset: ?>>) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg0, %c0 : memref<?xf32, strided<[?], offset: ?>>
  %alloc = memref.alloc(%dim) {alignment = 64 : i64} : memref<?xf32>
  linalg.add ins(%arg0, %arg0 : memref<?xf32, strided<[?], offset: ?>>, memref<?xf32, strided<[?], offset: ?>>) outs(%alloc : memref<?xf32>)
  return %alloc : memref<?xf32>
}
func.func @guarded_free(%arg0: memref<?xf32, strided<[?], offset: ?>>) -> memref<?xf32> {
  %0 = call @double(%arg0) : (memref<?xf32, strided<[?], offset: ?>>) -> memref<?xf32>
  %cast = memref.cast %0 : memref<?xf32> to memref<?xf32, strided<[?], offset: ?>>
  %1 = call @double(%cast) : (memref<?xf32, strided<[?], offset: ?>>) -> memref<?xf32>
  %base_buffer, %offset, %sizes, %strides = memref.extract_strided_metadata %0 : memref<?xf32> -> memref<f32>, index, index, index
  %intptr = memref.extract_aligned_pointer_as_index %base_buffer : memref<f32> -> index
  %intptr_0 = memref.extract_aligned_pointer_as_index %1 : memref<?xf32> -> index
  %2 = arith.cmpi ne, %intptr, %intptr_0 : index
  scf.if %2 {
    memref.dealloc %base_buffer : memref<f32>
  }
  return %1 : memref<?xf32>
}

// The input leaks on one path. The output must not leak on the other too.
// CHECK-LABEL: func.func @returned_on_one_path(
func.func @returned_on_one_path(%a: memref<4xf32>, %n: index, %c: i1) -> (memref<4xf32>, memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %first = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%first : memref<4xf32>)
  %last = scf.for %i = %c0 to %n step %n iter_args(%x = %first) -> memref<4xf32> {
    %next = memref.alloc() : memref<4xf32>
    linalg.mul ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%next : memref<4xf32>)
    scf.yield %next : memref<4xf32>
  }
  cf.cond_br %c, ^both, ^neither
^both:
  return %last, %first : memref<4xf32>, memref<4xf32>
^neither:
  linalg.add ins(%last, %last : memref<4xf32>, memref<4xf32>) outs(%first : memref<4xf32>)
  linalg.add ins(%first, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  %other = memref.alloc() : memref<4xf32>
  linalg.mul ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%other : memref<4xf32>)
  return %other, %other : memref<4xf32>, memref<4xf32>
}

// The loop frees the buffer that it starts with, although its size is asked for afterwards.
// CHECK-LABEL: func.func @size_of_a_buffer_given_away(
// CHECK: %[[FIRST:.*]] = memref.alloc
// CHECK: scf.for {{.*}} = %[[FIRST]])
// CHECK-NOT: %[[FIRST]]{{[ ,]}}
// CHECK: return
// >>> size_of_a_buffer_given_away(2.0, 3, 2)
// (2.0, 4)
func.func @size_of_a_buffer_given_away(%x: f32, %n: index, %trips: index) -> (f32, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = arith.addi %n, %c1 : index
  %first = tensor.splat %x[%size] : tensor<?xf32>
  %last = scf.for %i = %c0 to %trips step %c1 iter_args(%t = %first) -> tensor<?xf32> {
    %longer = tensor.concat dim(0) %t, %t : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %longer : tensor<?xf32>
  }
  %asked = tensor.dim %first, %c0 : tensor<?xf32>
  %y = tensor.extract %last[%c0] : tensor<?xf32>
  return %y, %asked : f32, index
}
