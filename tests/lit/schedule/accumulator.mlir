// RUN: pydps-opt %s --minimize-memory --explain -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t --minimize-memory
// RUN: pydps-opt %t --minimize-memory | diff %t -

// The wide accumulator is narrowed at once, so only a tile of it need exist.
// WHY: remark: linalg.generic at line {{.*}} at a time, with 2 ops before it
// WHY: remark: the schedule takes the workspace from 2.0 KiB to 4 B
// CHECK: memref<4xi8> {pydps.workspace}
// CHECK: scf.for
// CHECK: linalg.matmul
// CHECK: arith.trunci
#id = affine_map<(i, j) -> (i, j)>
func.func @main(%a: tensor<32x64xi8>, %w: tensor<64x16xi8>) -> tensor<32x16xi8> {
  %zero = arith.constant 0 : i32
  %wide = tensor.empty() : tensor<32x16xi32>
  %start = linalg.fill ins(%zero : i32) outs(%wide : tensor<32x16xi32>) -> tensor<32x16xi32>
  %sum = linalg.matmul ins(%a, %w : tensor<32x64xi8>, tensor<64x16xi8>) outs(%start : tensor<32x16xi32>) -> tensor<32x16xi32>
  %narrow = tensor.empty() : tensor<32x16xi8>
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]} ins(%sum : tensor<32x16xi32>) outs(%narrow : tensor<32x16xi8>) {
  ^bb0(%x: i32, %unused: i8):
    %y = arith.trunci %x : i32 to i8
    linalg.yield %y : i8
  } -> tensor<32x16xi8>
  return %r : tensor<32x16xi8>
}
