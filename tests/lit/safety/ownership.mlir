// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// The checker counts leaks, and frees of arguments.
// >>> new_or_view_of_argument(np.zeros(128, np.int8), 2, False)
// [1.0, 1.0]
func.func @new_or_view_of_argument(%pool: memref<128xi8>, %n: index, %p: i1) -> memref<?xf32> {
  %c64 = arith.constant 64 : index
  %x = arith.constant 1.0 : f32
  %r = scf.if %p -> memref<?xf32> {
    %new = memref.alloc(%n) : memref<?xf32>
    scf.yield %new : memref<?xf32>
  } else {
    %v = memref.view %pool[%c64][%n] : memref<128xi8> to memref<?xf32>
    scf.yield %v : memref<?xf32>
  }
  linalg.fill ins(%x : f32) outs(%r : memref<?xf32>)
  return %r : memref<?xf32>
}

// Nothing tells who owns a loaded buffer, so it is still returned.
// CHECK-LABEL: func.func @loaded_buffer(
// CHECK-SAME: -> memref<4xf32>
func.func @loaded_buffer(%a: memref<4xf32>, %x: f32) -> memref<4xf32> {
  %box = memref.alloca() : memref<memref<4xf32>>
  %t = memref.alloc() : memref<4xf32>
  memref.store %t, %box[] : memref<memref<4xf32>>
  linalg.exp ins(%a : memref<4xf32>) outs(%t : memref<4xf32>)
  %u = memref.load %box[] : memref<memref<4xf32>>
  return %u : memref<4xf32>
}

// >>> results_may_be_one_buffer([1, 2, 3, 4], False)
// ([1.0, 2.0, 3.0, 4.0], [1.0, 2.0, 3.0, 4.0], False)
func.func @results_may_be_one_buffer(%a: memref<4xf32>, %p: i1) -> (memref<4xf32>, memref<4xf32>, i1) {
  %t = bufferization.clone %a : memref<4xf32> to memref<4xf32>
  %r = scf.if %p -> memref<4xf32> {
    scf.yield %t : memref<4xf32>
  } else {
    %u = bufferization.clone %t : memref<4xf32> to memref<4xf32>
    scf.yield %u : memref<4xf32>
  }
  %x = memref.extract_aligned_pointer_as_index %t : memref<4xf32> -> index
  %y = memref.extract_aligned_pointer_as_index %r : memref<4xf32> -> index
  %same = arith.cmpi eq, %x, %y : index
  return %t, %r, %same : memref<4xf32>, memref<4xf32>, i1
}

// CHECK-LABEL: func.func @linalg_stores_buffer(
// CHECK: %[[T:.*]] = memref.alloc() : memref<4xf32>
// CHECK: memref.copy
// CHECK-NEXT: memref.dealloc %[[T]] :
// >>> linalg_stores_buffer([0, 0, 0, 0], out := zeros(4)); out.tolist()
// [1.0, 1.0, 1.0, 1.0]
func.func @linalg_stores_buffer(%a: memref<4xf32>, %o: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() : memref<4xf32>
  linalg.exp ins(%a : memref<4xf32>) outs(%t : memref<4xf32>)
  %table = memref.alloc() : memref<2xmemref<4xf32>>
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%table : memref<2xmemref<4xf32>>) {
  ^bb0(%old: memref<4xf32>):
    linalg.yield %t : memref<4xf32>
  }
  %p = memref.load %table[%c0] : memref<2xmemref<4xf32>>
  memref.copy %p, %o : memref<4xf32> to memref<4xf32>
  memref.dealloc %table : memref<2xmemref<4xf32>>
  memref.dealloc %t : memref<4xf32>
  return
}

// The address is taken in a later block, of a buffer that bufferization makes there.
// CHECK-LABEL: func.func @captured_in_a_later_block(
// CHECK: memref.dealloc
func.func @captured_in_a_later_block(%a: tensor<4xf32>) -> i1 {
  cf.br ^later
^later:
  %e = math.exp %a : tensor<4xf32>
  %m = bufferization.to_buffer %e read_only : tensor<4xf32> to memref<4xf32>
  %address = memref.extract_aligned_pointer_as_index %m : memref<4xf32> -> index
  %c0 = arith.constant 0 : index
  %is_null = arith.cmpi eq, %address, %c0 : index
  return %is_null : i1
}

// A copy of the view would read what other iterations are writing.
// CHECK-LABEL: func.func private @flat(
// CHECK-SAME: -> memref<8xf32>
func.func private @flat(%a: memref<2x4xf32>) -> memref<8xf32> {
  %v = memref.collapse_shape %a [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  return %v : memref<8xf32>
}
func.func @view_in_parallel_loop(%a: memref<2x4xf32>) {
  %c4 = arith.constant 4 : index
  scf.forall (%i) in (8) {
    %v = func.call @flat(%a) : (memref<2x4xf32>) -> memref<8xf32>
    %x = memref.load %v[%i] : memref<8xf32>
    %y = arith.addf %x, %x : f32
    %r = arith.divui %i, %c4 : index
    %c = arith.remui %i, %c4 : index
    memref.store %y, %a[%r, %c] : memref<2x4xf32>
  }
  return
}

// The callee frees its tensor, so the loop cannot keep one buffer.
// >>> callee_frees([1, 2, 3, 4], 3)
// [8.0, 16.0, 24.0, 32.0]
func.func private @g(%a: tensor<4xf32>) -> tensor<4xf32> {
  %v = arith.addf %a, %a : tensor<4xf32>
  bufferization.dealloc_tensor %a : tensor<4xf32>
  return %v : tensor<4xf32>
}
func.func @callee_frees(%a: tensor<4xf32>, %n: index) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = bufferization.alloc_tensor() copy(%a) : tensor<4xf32>
  %l = scf.for %i = %c0 to %n step %c1 iter_args(%t = %s) -> tensor<4xf32> {
    %v = func.call @g(%t) : (tensor<4xf32>) -> tensor<4xf32>
    scf.yield %v : tensor<4xf32>
  }
  return %l : tensor<4xf32>
}
