// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// A write that leaves some elements alone starts from a copy of its destination.

// >>> mask_operand([1, 2, 3, 4])
// [7.0, 7.0, 3.0, 4.0]
func.func @mask_operand(%a: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<7.0> : vector<4xf32>
  %m = vector.constant_mask [2] : vector<4xi1>
  %r = vector.transfer_write %v, %a[%c0], %m {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  return %r : tensor<4xf32>
}

// >>> mask_region([1, 2, 3, 4])
// [7.0, 7.0, 3.0, 4.0]
func.func @mask_region(%a: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<7.0> : vector<4xf32>
  %m = vector.constant_mask [2] : vector<4xi1>
  %r = vector.mask %m { vector.transfer_write %v, %a[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32> } : vector<4xi1> -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @mask_in_place(
// CHECK-SAME: pydps.returned = [0]
// CHECK-NOT: memref.{{alloc|copy}}
// CHECK: return
// >>> mask_in_place([1, 2, 3, 4], 9.0, 3)
// [9.0, 9.0, 9.0, 4.0]
func.func @mask_in_place(%a: tensor<4xf32> {bufferization.writable = true}, %v: f32, %n: index) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %b = vector.broadcast %v : f32 to vector<4xf32>
  %m = vector.create_mask %n : vector<4xi1>
  %r = vector.mask %m { vector.transfer_write %b, %a[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32> } : vector<4xi1> -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// >>> empty_reduction([[], [], [], []], [1, 2, 3, 4])
// [1.0, 2.0, 3.0, 4.0]
func.func @empty_reduction(%a: tensor<4x0xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} ins(%a : tensor<4x0xf32>) outs(%b : tensor<4xf32>) {
  ^bb0(%x: f32, %o: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// >>> diagonal([8, 9], [[1, 2], [3, 4]])
// [[8.0, 2.0], [3.0, 9.0]]
func.func @diagonal(%d: tensor<2xf32>, %a: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]} ins(%d : tensor<2xf32>) outs(%a : tensor<2x2xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// The vector is as long as the first axis, but lies along the last.
// >>> one_row([[1, 2], [3, 4]])
// [[7.0, 7.0], [3.0, 4.0]]
func.func @one_row(%a: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<7.0> : vector<2xf32>
  %r = vector.transfer_write %v, %a[%c0, %c0] {in_bounds = [true]} : vector<2xf32>, tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// >>> map_reads_its_output([1, 2, 3, 4], [10, 20, 30, 40])
// [11.0, 22.0, 33.0, 44.0]
func.func @map_reads_its_output(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.map ins(%a : tensor<4xf32>) outs(%b : tensor<4xf32>) (%x: f32, %y: f32) {
    %z = arith.addf %x, %y : f32
    linalg.yield %z : f32
  }
  return %r : tensor<4xf32>
}

// >>> empty_mask([1, 2, 3, 4], 0.0, 2)
// ([4.0, 6.0, 6.0, 8.0], [2.0, 4.0, 6.0, 8.0])
func.func @empty_mask(%a: tensor<4xf32>, %x: f32, %n: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = vector.create_mask %n : vector<4xi1>
  %p = vector.broadcast %x : f32 to vector<4xf32>
  %b = arith.addf %a, %a : tensor<4xf32>
  %e = vector.mask %m { vector.yield %b : tensor<4xf32> } : vector<4xi1> -> tensor<4xf32>
  %i = arith.constant dense<[3,1,0,2]> : vector<4xi32>
  %all = vector.constant_mask [4] : vector<4xi1>
  %g = vector.mask %m { vector.transfer_read %e[%c1], %x : tensor<4xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  %y = vector.mask %m { vector.transfer_write %g, %e[%c0] : vector<4xf32>, tensor<4xf32> } : vector<4xi1> -> tensor<4xf32>
  return %y, %b : tensor<4xf32>, tensor<4xf32>
}

// The result is as large as the destination, however little of it the loops reach.
// >>> larger_than_its_loops([1, 2, 3, 4, 5, 6])
// [3.0, 21.0, 9.0, 12.0, 15.0, 18.0]
func.func @larger_than_its_loops(%b: tensor<?xf32>) -> tensor<?xf32> {
  %a = arith.constant dense<[7.0]> : tensor<1xf32>
  %odd = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i * 2 + 1)>], iterator_types = ["parallel"]} ins(%a : tensor<1xf32>) outs(%b : tensor<?xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> tensor<?xf32>
  %twice = arith.addf %odd, %odd : tensor<?xf32>
  %r = arith.addf %twice, %odd : tensor<?xf32>
  return %r : tensor<?xf32>
}
