// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t
// RUN: pydps-opt %t | diff %t -

// The output of the deallocation pipeline, in which a free needs a block of its own.
// CHECK-LABEL: func.func @conditional_frees(
func.func @conditional_frees(%arg0: i1, %arg1: memref<4xf32, strided<[?], offset: ?>>) -> memref<4xf32> {
  %true = arith.constant true
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<4xf32>
  linalg.add ins(%arg1, %arg1 : memref<4xf32, strided<[?], offset: ?>>, memref<4xf32, strided<[?], offset: ?>>) outs(%alloc : memref<4xf32>)
  %alloc_0 = memref.alloc() {alignment = 64 : i64} : memref<4xf32>
  memref.copy %alloc, %alloc_0 : memref<4xf32> to memref<4xf32>
  scf.if %arg0 {
    memref.dealloc %alloc_0 : memref<4xf32>
  }
  %0 = arith.xori %arg0, %true : i1
  scf.if %0 {
    memref.dealloc %alloc : memref<4xf32>
  }
  cf.cond_br %arg0, ^bb1, ^bb2(%alloc_0, %0 : memref<4xf32>, i1)
^bb1:
  %alloc_1 = memref.alloc() {alignment = 64 : i64} : memref<4xf32>
  linalg.add ins(%alloc, %alloc : memref<4xf32>, memref<4xf32>) outs(%alloc_1 : memref<4xf32>)
  memref.dealloc %alloc : memref<4xf32>
  cf.br ^bb2(%alloc_1, %true : memref<4xf32>, i1)
^bb2(%1: memref<4xf32>, %2: i1):
  %3 = scf.if %2 -> (memref<4xf32>) {
    scf.yield %1 : memref<4xf32>
  } else {
    %6 = bufferization.clone %1 : memref<4xf32> to memref<4xf32>
    scf.yield %6 : memref<4xf32>
  }
  %base_buffer, %offset, %sizes, %strides = memref.extract_strided_metadata %1 : memref<4xf32> -> memref<f32>, index, index, index
  %intptr = memref.extract_aligned_pointer_as_index %base_buffer : memref<f32> -> index
  %intptr_2 = memref.extract_aligned_pointer_as_index %3 : memref<4xf32> -> index
  %4 = arith.cmpi ne, %intptr, %intptr_2 : index
  %5 = arith.andi %4, %2 : i1
  scf.if %5 {
    memref.dealloc %base_buffer : memref<f32>
  }
  return %3 : memref<4xf32>
}

func.func private @make(%a: memref<4xf32>) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  return %t : memref<4xf32>
}

// Once one result is a copy, the other is an allocation of its own. The first run sees that.
// CHECK-LABEL: func.func private @twice(
// CHECK-SAME: {pydps.result = 0 : i64}, %arg2: memref<4xf32> {pydps.result = 1 : i64}) {
func.func private @twice(%a: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>) {
  %r = call @make(%a) : (memref<4xf32>) -> memref<4xf32>
  return %r, %r : memref<4xf32>, memref<4xf32>
}

func.func @writes_one_result(%a: memref<4xf32>, %out: memref<4xf32>) {
  %first, %second = call @twice(%a) : (memref<4xf32>) -> (memref<4xf32>, memref<4xf32>)
  memref.copy %a, %first : memref<4xf32> to memref<4xf32>
  linalg.exp ins(%first : memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %first : memref<4xf32>
  return
}

// The signature must not change again when rewriting has made a size provable.
// CHECK-LABEL: func.func @size_provable_afterwards(
func.func @size_provable_afterwards(%n: index, %x: f32, %c: i1) -> (tensor<?xf32>, tensor<2xf32>) {
  %e = tensor.empty(%n) : tensor<?xf32>
  %t = linalg.fill ins(%x : f32) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %fixed = tensor.cast %t : tensor<?xf32> to tensor<2xf32>
  %r = scf.if %c -> tensor<?xf32> {
    scf.yield %t : tensor<?xf32>
  } else {
    %loose = tensor.cast %fixed : tensor<2xf32> to tensor<?xf32>
    scf.yield %loose : tensor<?xf32>
  }
  return %r, %fixed : tensor<?xf32>, tensor<2xf32>
}

// Nothing reads what the loop carries. The first run removes all copies that can go.
// CHECK-LABEL: func.func @dead_copy_in_a_block_loop(
func.func @dead_copy_in_a_block_loop(%a: tensor<8xf32>, %x: f32, %n: index, %c: i1) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %slice = tensor.extract_slice %a[%n] [4] [1] : tensor<8xf32> to tensor<4xf32>
  cf.br ^head(%c0, %slice : index, tensor<4xf32>)
^head(%i: index, %carried: tensor<4xf32>):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  %r:2 = scf.if %c -> (tensor<4xf32>, tensor<4xf32>) {
    %v = vector.transfer_read %slice[%n], %x {in_bounds = [true]} : tensor<4xf32>, vector<2xf32>
    %w = vector.transfer_write %v, %slice[%i] {in_bounds = [true]} : vector<2xf32>, tensor<4xf32>
    scf.yield %w, %w : tensor<4xf32>, tensor<4xf32>
  } else {
    scf.yield %carried, %slice : tensor<4xf32>, tensor<4xf32>
  }
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next, %r#1 : index, tensor<4xf32>)
^exit:
  return %slice : tensor<4xf32>
}

// The free of %t comes after the last use of %big, but it moves up, and so must not count.
// CHECK-LABEL: func.func @late_free(
// CHECK-NOT: memref.alloc(
// CHECK: return
func.func @late_free(%a: memref<2xf32>, %o: memref<2xf32>, %p: i1, %x: f32) {
  %c0 = arith.constant 0 : index
  %big = memref.alloca() : memref<16xf32>
  linalg.fill ins(%x : f32) outs(%big : memref<16xf32>)
  %t = memref.alloc() : memref<2xf32>
  linalg.exp ins(%a : memref<2xf32>) outs(%t : memref<2xf32>)
  %either = arith.select %p, %a, %t : memref<2xf32>
  memref.store %x, %either[%c0] : memref<2xf32>
  %head = memref.subview %big[0] [2] [1] : memref<16xf32> to memref<2xf32, strided<[1]>>
  linalg.negf ins(%t : memref<2xf32>) outs(%head : memref<2xf32, strided<[1]>>)
  %spread = memref.subview %big[1] [2] [4] : memref<16xf32> to memref<2xf32, strided<[4], offset: 1>>
  memref.copy %spread, %o : memref<2xf32, strided<[4], offset: 1>> to memref<2xf32>
  memref.dealloc %t : memref<2xf32>
  return
}
