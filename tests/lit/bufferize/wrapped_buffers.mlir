// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// The tensor is the buffer, so it has what is stored before its first use.
// CHECK-LABEL: func.func @filled_later(
// CHECK-NOT: memref.alloc
// CHECK: return
// >>> filled_later([1, 2, 3, 4], 9.0)
// [1.0, 2.0, 9.0, 4.0]
func.func @filled_later(%a: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %c2 = arith.constant 2 : index
  %in = bufferization.to_buffer %a : tensor<4xf32> to memref<4xf32>
  %m = memref.alloc() : memref<4xf32>
  memref.copy %in, %m : memref<4xf32> to memref<4xf32>
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  memref.store %x, %m[%c2] : memref<4xf32>
  return %t : tensor<4xf32>
}

// >>> freed_before_its_last_use(2.0)
// [2.0, 2.0, 2.0, 2.0]
func.func @freed_before_its_last_use(%x: f32) -> tensor<4xf32> {
  %m = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  %t = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  %true = arith.constant true
  bufferization.dealloc (%m : memref<4xf32>) if (%true)
  return %t : tensor<4xf32>
}

// >>> filled_in_branches(2.0, True)[0], filled_in_branches(2.0, False)[0]
// (4.0, -2.0)
func.func @filled_in_branches(%x: f32, %c: i1) -> tensor<4xf32> {
  %m = memref.alloc() : memref<4xf32>
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %r = scf.if %c -> tensor<4xf32> {
    linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
    %u = arith.addf %t, %t : tensor<4xf32>
    scf.yield %u : tensor<4xf32>
  } else {
    %y = arith.negf %x : f32
    linalg.fill ins(%y : f32) outs(%m : memref<4xf32>)
    scf.yield %t : tensor<4xf32>
  }
  memref.dealloc %m : memref<4xf32>
  return %r : tensor<4xf32>
}

// >>> filled_in_a_later_block(2.0)
// [2.0, 2.0, 2.0, 2.0]
func.func @filled_in_a_later_block(%x: f32) -> tensor<4xf32> {
  %m = memref.alloc() : memref<4xf32>
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  cf.br ^next
^next:
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  memref.dealloc %m : memref<4xf32>
  return %t : tensor<4xf32>
}

// Each round makes a new tensor of the buffer, after its stores.
// >>> refilled_each_round([1, 1, 1, 1], 0.0)
// [2.0, 1.0, 0.0, 4.0]
func.func @refilled_each_round(%a: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc() : memref<4xf32>
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%p = %a) -> tensor<4xf32> {
    %s = arith.addf %p, %a : tensor<4xf32>
    bufferization.materialize_in_destination %s in writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
    memref.store %x, %m[%i] : memref<4xf32>
    %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
    scf.yield %t : tensor<4xf32>
  }
  memref.dealloc %m : memref<4xf32>
  return %r : tensor<4xf32>
}

// >>> lent_slice(m := zeros(4), 5.0), m.tolist()
// (5.0, [0.0, 5.0, 5.0, 0.0])
func.func @lent_slice(%m: memref<4xf32>, %x: f32) -> f32 {
  %c1 = arith.constant 1 : index
  %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %d = tensor.extract_slice %t[1][2][1] : tensor<4xf32> to tensor<2xf32>
  %r = linalg.fill ins(%x : f32) outs(%d : tensor<2xf32>) -> tensor<2xf32>
  %s = tensor.insert_slice %r into %t[1][2][1] : tensor<2xf32> into tensor<4xf32>
  %v = tensor.extract %s[%c1] : tensor<4xf32>
  return %v : f32
}

// The input frees it, so pydps must not.
func.func @freed_through_its_buffer(%a: tensor<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %true = arith.constant true
  %u = bufferization.alloc_tensor() copy(%a) : tensor<4xf32>
  %m = bufferization.to_buffer %u : tensor<4xf32> to memref<4xf32>
  %v = memref.load %m[%c0] : memref<4xf32>
  bufferization.dealloc (%m : memref<4xf32>) if (%true)
  return %v : f32
}

// >>> frees_only_its_update([1, 2, 3, 4], 9.0)
// (2.0, 1.0)
func.func @frees_only_its_update(%a: tensor<4xf32>, %x: f32) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = tensor.insert %x into %a[%c0] : tensor<4xf32>
  %v = tensor.extract %s[%c1] : tensor<4xf32>
  bufferization.dealloc_tensor %s : tensor<4xf32>
  %w = tensor.extract %a[%c0] : tensor<4xf32>
  return %v, %w : f32, f32
}

// >>> store_through_unranked([1, 2, 3, 4], 9.0)
// 2.0
func.func @store_through_unranked(%a: tensor<4xf32>, %x: f32) -> (f32) {
  %c0 = arith.constant 0 : index
  %b = arith.addf %a, %a : tensor<4xf32>
  %u = tensor.cast %b : tensor<4xf32> to tensor<*xf32>
  %m = bufferization.to_buffer %u : tensor<*xf32> to memref<*xf32>
  %k = memref.cast %m : memref<*xf32> to memref<4xf32>
  memref.store %x, %k[%c0] : memref<4xf32>
  %w = tensor.extract %b[%c0] : tensor<4xf32>
  return %w : f32
}
