// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// Each round of a region sees a tensor from outside as it was, whatever earlier rounds made of it.

// >>> affine_for([0, 0, 0, 0], out := zeros(3)); out.tolist()
// [2.0, 2.0, 2.0]
func.func @affine_for(%a: tensor<4xf32>, %o: memref<3xf32>) {
  %c0 = arith.constant 0 : index
  %e = math.exp %a : tensor<4xf32>
  affine.for %i = 0 to 3 {
    %x = tensor.extract %e[%c0] : tensor<4xf32>
    %y = arith.addf %x, %x : f32
    %u = tensor.insert %y into %e[%c0] : tensor<4xf32>
    %z = tensor.extract %u[%c0] : tensor<4xf32>
    affine.store %z, %o[%i] : memref<3xf32>
  }
  return
}

// >>> affine_parallel([0, 0, 0, 0], out := zeros(3)); out.tolist()
// [2.0, 2.0, 2.0]
func.func @affine_parallel(%a: tensor<4xf32>, %o: memref<3xf32>) {
  %c0 = arith.constant 0 : index
  %e = math.exp %a : tensor<4xf32>
  affine.parallel (%i) = (0) to (3) {
    %x = tensor.extract %e[%c0] : tensor<4xf32>
    %y = arith.addf %x, %x : f32
    %u = tensor.insert %y into %e[%c0] : tensor<4xf32>
    %z = tensor.extract %u[%c0] : tensor<4xf32>
    affine.store %z, %o[%i] : memref<3xf32>
  }
  return
}

// >>> scf_parallel([0, 0, 0, 0], out := zeros(3)); out.tolist()
// [2.0, 2.0, 2.0]
func.func @scf_parallel(%a: tensor<4xf32>, %o: memref<3xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %e = math.exp %a : tensor<4xf32>
  scf.parallel (%i) = (%c0) to (%c3) step (%c1) {
    %x = tensor.extract %e[%c0] : tensor<4xf32>
    %y = arith.addf %x, %x : f32
    %u = tensor.insert %y into %e[%c0] : tensor<4xf32>
    %z = tensor.extract %u[%c0] : tensor<4xf32>
    memref.store %z, %o[%i] : memref<3xf32>
  }
  return
}

// >>> linalg_body([0, 0, 0, 0])
// [2.0, 2.0, 2.0]
func.func @linalg_body(%a: tensor<4xf32>) -> tensor<3xf32> {
  %c0 = arith.constant 0 : index
  %e = math.exp %a : tensor<4xf32>
  %init = tensor.empty() : tensor<3xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%init : tensor<3xf32>) {
  ^bb0(%old: f32):
    %x = tensor.extract %e[%c0] : tensor<4xf32>
    %y = arith.addf %x, %x : f32
    %u = tensor.insert %y into %e[%c0] : tensor<4xf32>
    %z = tensor.extract %u[%c0] : tensor<4xf32>
    linalg.yield %z : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// >>> generate_body([0, 0, 0, 0])
// [2.0, 2.0, 2.0]
func.func @generate_body(%a: tensor<4xf32>) -> tensor<3xf32> {
  %c0 = arith.constant 0 : index
  %e = math.exp %a : tensor<4xf32>
  %r = tensor.generate {
  ^bb0(%i: index):
    %x = tensor.extract %e[%c0] : tensor<4xf32>
    %y = arith.addf %x, %x : f32
    %u = tensor.insert %y into %e[%c0] : tensor<4xf32>
    %z = tensor.extract %u[%c0] : tensor<4xf32>
    tensor.yield %z : f32
  } : tensor<3xf32>
  return %r : tensor<3xf32>
}

// >>> loop_of_blocks([0, 0, 0, 0], out := zeros(3)); out.tolist()
// [2.0, 2.0, 2.0]
func.func @loop_of_blocks(%a: tensor<4xf32>, %o: memref<3xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %true = arith.constant true
  %e = math.exp %a : tensor<4xf32>
  cf.br ^loop(%c0 : index)
^loop(%i: index):
  scf.if %true {
    %x = tensor.extract %e[%c0] : tensor<4xf32>
    %y = arith.addf %x, %x : f32
    %u = tensor.insert %y into %e[%c0] : tensor<4xf32>
    %z = tensor.extract %u[%c0] : tensor<4xf32>
    memref.store %z, %o[%i] : memref<3xf32>
  }
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi ult, %next, %c3 : index
  cf.cond_br %more, ^loop(%next : index), ^done
^done:
  return
}

// A buffer that may be updated in place says nothing about other functions.
func.func private @unrelated(%m: memref<4xf32>, %x: f32) {
  %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %f = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %f in writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: func.func @buffer_per_iteration(
// CHECK-NOT: memref.alloc
// CHECK: scf.parallel
// CHECK: memref.alloc
func.func @buffer_per_iteration(%a: tensor<8x4xf32>, %o: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %e = tensor.empty() : tensor<4xf32>
  scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
    %row = tensor.extract_slice %a[%i, 0] [1, 4] [1, 1] : tensor<8x4xf32> to tensor<4xf32>
    %d = linalg.exp ins(%row : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
    %x = tensor.extract %d[%c1] : tensor<4xf32>
    memref.store %x, %o[%i] : memref<8xf32>
    scf.reduce
  }
  return
}

// The body is in bounds only outside the source.
// CHECK-LABEL: func.func @wrap_around(
// CHECK: scf.if
// CHECK: else
// CHECK-NEXT: arith.subi
// >>> wrap_around([1, 2, 3, 4])
// [1.0, 2.0, 3.0, 4.0, 1.0, 2.0]
func.func @wrap_around(%a: tensor<4xf32>) -> tensor<6xf32> {
  %c4 = arith.constant 4 : index
  %r = tensor.pad %a low[0] high[2] {
  ^bb0(%i: index):
    %j = arith.subi %i, %c4 : index
    %v = tensor.extract %a[%j] : tensor<4xf32>
    tensor.yield %v : f32
  } : tensor<4xf32> to tensor<6xf32>
  return %r : tensor<6xf32>
}
