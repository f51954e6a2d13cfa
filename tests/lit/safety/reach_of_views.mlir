// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// Elements of the target share memory, so nothing can be computed there.
// >>> overlapping_strides(out := zeros(7)); out.tolist()
// [2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0]
func.func @overlapping_strides(%o: memref<7xf32>) {
  %one = arith.constant 1.0 : f32
  %w = memref.reinterpret_cast %o to offset: [0], sizes: [4, 4], strides: [1, 1] : memref<7xf32> to memref<4x4xf32, strided<[1, 1]>>
  %t = memref.alloc() : memref<4x4xf32>
  linalg.fill ins(%one : f32) outs(%t : memref<4x4xf32>)
  linalg.add ins(%t, %t : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
  memref.copy %t, %w : memref<4x4xf32> to memref<4x4xf32, strided<[1, 1]>>
  memref.dealloc %t : memref<4x4xf32>
  return
}

// >>> stride_zero([0, 5, 5, 5], [1, 2, 3, 4])
// [2.0, 3.0, 4.0, 5.0]
func.func @stride_zero(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %e = math.exp %a : tensor<4xf32>
  %s = tensor.extract_slice %e[0] [4] [0] : tensor<4xf32> to tensor<4xf32>
  %r = linalg.add ins(%s, %b : tensor<4xf32>, tensor<4xf32>) outs(%s : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @past_its_type(
// CHECK: memref.alloc() : memref<64xi8>
// >>> past_its_type([0] * 16, out := zeros()); out.tolist()
// 16.0
func.func @past_its_type(%a: memref<16xf32>, %o: memref<f32>) {
  %c0 = arith.constant 0 : index
  %bytes = memref.alloc() : memref<64xi8>
  %head = memref.view %bytes[%c0][] : memref<64xi8> to memref<1xf32>
  %all = memref.reinterpret_cast %head to offset: [0], sizes: [16], strides: [1] : memref<1xf32> to memref<16xf32>
  linalg.exp ins(%a : memref<16xf32>) outs(%all : memref<16xf32>)
  linalg.dot ins(%all, %all : memref<16xf32>, memref<16xf32>) outs(%o : memref<f32>)
  memref.dealloc %bytes : memref<64xi8>
  return
}
