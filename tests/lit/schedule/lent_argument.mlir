// RUN: pydps-opt %s --donate 0 --workspace -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t --donate 0 --workspace
// RUN: pydps-opt %t --donate 0 --workspace | diff %t -

// %x is dead once %sums is made, so its bytes hold %squares, whose elements are wider.
// CHECK: @main(%arg0: memref<64x4xi8> {bufferization.writable = true, pydps.alignment = 4 : i64, pydps.scratch}
// CHECK-SAME: memref<64xi8> {pydps.workspace}
// CHECK: memref.view {{.*}} : memref<256xi8> to memref<8x8xi32>
func.func @main(%x: tensor<64x4xi8>, %w: tensor<4xi8>) -> tensor<8x8xi32> {
  %zero = arith.constant 0 : i8
  %wide_zero = arith.constant 0 : i32
  %empty = tensor.empty() : tensor<64xi8>
  %start = linalg.fill ins(%zero : i8) outs(%empty : tensor<64xi8>) -> tensor<64xi8>
  %sums = linalg.matvec ins(%x, %w : tensor<64x4xi8>, tensor<4xi8>) outs(%start : tensor<64xi8>) -> tensor<64xi8>
  %m = tensor.expand_shape %sums [[0, 1]] output_shape [8, 8] : tensor<64xi8> into tensor<8x8xi8>
  %wide = tensor.empty() : tensor<8x8xi32>
  %zeros = linalg.fill ins(%wide_zero : i32) outs(%wide : tensor<8x8xi32>) -> tensor<8x8xi32>
  %squares = linalg.matmul ins(%m, %m : tensor<8x8xi8>, tensor<8x8xi8>) outs(%zeros : tensor<8x8xi32>) -> tensor<8x8xi32>
  %r = linalg.matmul ins(%squares, %squares : tensor<8x8xi32>, tensor<8x8xi32>) outs(%zeros : tensor<8x8xi32>) -> tensor<8x8xi32>
  return %r : tensor<8x8xi32>
}

// If it may overlap another argument, that one might still be needed.
// RUN: pydps-opt %s --donate 0 --workspace --args-may-alias | FileCheck %s --check-prefix=ALIAS
// ALIAS: memref<320xi8> {pydps.workspace}

// RUN: not pydps-opt %s --donate 2 2>&1 | FileCheck %s --check-prefix=NUMBER
// NUMBER: error: cannot donate 2: @main has 2 arguments, counted from 0
