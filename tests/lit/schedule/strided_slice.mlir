// The script merges consecutive slices, and MLIR would fuse a producer into the merged slice as if
// its strides were 1. So no op is fused or narrowed that a strided slice may come to read.

// RUN: pydps-opt %s --minimize-memory -o %t
// RUN: pydps check %s %t
// RUN: FileCheck %s < %t
// RUN: pydps-opt %s --minimize-memory --explain -o %t 2>&1 | FileCheck %s --check-prefix=WHY

// WHY: what stops the next step: {{.*}} through an op such as a strided slice

// CHECK-LABEL: func.func @after_a_plain_slice
// CHECK: linalg.exp {{.*}} outs(%{{.*}} : memref<32x16xf32>)
func.func @after_a_plain_slice(%x: tensor<32x16xf32>) -> tensor<4x16xf32> {
  %wide = tensor.empty() : tensor<32x16xf32>
  %all = linalg.exp ins(%x : tensor<32x16xf32>) outs(%wide : tensor<32x16xf32>) -> tensor<32x16xf32>
  %rows = tensor.extract_slice %all[8, 0] [8, 16] [1, 1] : tensor<32x16xf32> to tensor<8x16xf32>
  %even = tensor.extract_slice %rows[0, 0] [4, 16] [2, 1] : tensor<8x16xf32> to tensor<4x16xf32>
  %small = tensor.empty() : tensor<4x16xf32>
  %r = linalg.negf ins(%even : tensor<4x16xf32>) outs(%small : tensor<4x16xf32>) -> tensor<4x16xf32>
  return %r : tensor<4x16xf32>
}

func.func @behind_ops_that_fold(%x: tensor<32x16xf32>) -> tensor<4x16xf32> {
  %wide = tensor.empty() : tensor<32x16xf32>
  %all = linalg.exp ins(%x : tensor<32x16xf32>) outs(%wide : tensor<32x16xf32>) -> tensor<32x16xf32>
  %rows = tensor.extract_slice %all[8, 0] [8, 16] [1, 1] : tensor<32x16xf32> to tensor<8x16xf32>
  %room = tensor.empty() : tensor<8x16xf32>
  %same = linalg.transpose ins(%rows : tensor<8x16xf32>) outs(%room : tensor<8x16xf32>) permutation = [0, 1]
  %alone = tensor.concat dim(0) %same : (tensor<8x16xf32>) -> tensor<8x16xf32>
  %even = tensor.extract_slice %alone[0, 0] [4, 16] [2, 1] : tensor<8x16xf32> to tensor<4x16xf32>
  %small = tensor.empty() : tensor<4x16xf32>
  %r = linalg.negf ins(%even : tensor<4x16xf32>) outs(%small : tensor<4x16xf32>) -> tensor<4x16xf32>
  return %r : tensor<4x16xf32>
}

func.func @in_a_region(%x: tensor<32x16xf32>, %stride: index, %flag: i1) -> tensor<3x16xf32> {
  %wide = tensor.empty() : tensor<32x16xf32>
  %all = linalg.exp ins(%x : tensor<32x16xf32>) outs(%wide : tensor<32x16xf32>) -> tensor<32x16xf32>
  %rows = tensor.extract_slice %all[8, 0] [12, 16] [1, 1] : tensor<32x16xf32> to tensor<12x16xf32>
  %small = tensor.empty() : tensor<3x16xf32>
  %r = scf.if %flag -> tensor<3x16xf32> {
    %some = tensor.extract_slice %rows[0, 0] [3, 16] [%stride, 1] : tensor<12x16xf32> to tensor<3x16xf32>
    %negated = linalg.negf ins(%some : tensor<3x16xf32>) outs(%small : tensor<3x16xf32>) -> tensor<3x16xf32>
    scf.yield %negated : tensor<3x16xf32>
  } else {
    %first = tensor.extract_slice %x[0, 0] [3, 16] [1, 1] : tensor<32x16xf32> to tensor<3x16xf32>
    %negated = linalg.negf ins(%first : tensor<3x16xf32>) outs(%small : tensor<3x16xf32>) -> tensor<3x16xf32>
    scf.yield %negated : tensor<3x16xf32>
  }
  return %r : tensor<3x16xf32>
}

// The loop takes a tile of %all, which is cheap to repeat, and a tile of its strided slice.
// CHECK-LABEL: func.func @beside_a_tile
// CHECK: linalg.negf {{.*}} outs(%{{.*}} : memref<16x8xf32>)
// CHECK: scf.for
// CHECK-NOT: linalg.negf
func.func @beside_a_tile(%x: tensor<16x8xf32>, %w: tensor<4x256xf32>, %v: tensor<256x2xf32>) -> tensor<16x2xf32> {
  %zero = arith.constant 0.0 : f32
  %room = tensor.empty() : tensor<16x8xf32>
  %all = linalg.negf ins(%x : tensor<16x8xf32>) outs(%room : tensor<16x8xf32>) -> tensor<16x8xf32>
  %left = tensor.extract_slice %all[0, 0] [16, 4] [1, 1] : tensor<16x8xf32> to tensor<16x4xf32>
  %odd = tensor.extract_slice %all[0, 1] [16, 4] [1, 2] : tensor<16x8xf32> to tensor<16x4xf32>
  %wide = tensor.empty() : tensor<16x256xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%wide : tensor<16x256xf32>) -> tensor<16x256xf32>
  %a = linalg.matmul ins(%left, %w : tensor<16x4xf32>, tensor<4x256xf32>) outs(%zeros : tensor<16x256xf32>) -> tensor<16x256xf32>
  %b = linalg.matmul ins(%odd, %w : tensor<16x4xf32>, tensor<4x256xf32>) outs(%a : tensor<16x256xf32>) -> tensor<16x256xf32>
  %small = tensor.empty() : tensor<16x2xf32>
  %start = linalg.fill ins(%zero : f32) outs(%small : tensor<16x2xf32>) -> tensor<16x2xf32>
  %r = linalg.matmul ins(%b, %v : tensor<16x256xf32>, tensor<256x2xf32>) outs(%start : tensor<16x2xf32>) -> tensor<16x2xf32>
  return %r : tensor<16x2xf32>
}
