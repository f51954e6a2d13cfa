// RUN: pydps-opt %s --minimize-memory --donate 2:0 --donate 3:1 --donate 4:2 --donate 5:3 --explain -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t --minimize-memory --donate 2:0 --donate 3:1 --donate 4:2 --donate 5:3
// RUN: pydps-opt %t --minimize-memory --donate 2:0 --donate 3:1 --donate 4:2 --donate 5:3 | diff %t -

// Each update follows its gradient at once, and then takes it a row at a time.
// WHY: remark: 3 ops in lines {{.*}} can free memory, and run as early as possible
// WHY: remark: the schedule takes the workspace from 64.0 KiB to 256 B
// CHECK: linalg.matmul
// CHECK: linalg.sub
// CHECK: linalg.matmul
// CHECK-NOT: memref.copy
!w = tensor<64x64xf32>
!x = tensor<64x8xf32>
!d = tensor<8x64xf32>
func.func @main(%x: tensor<4x64x8xf32>, %d: !d, %w0: !w, %w1: !w, %w2: !w, %w3: !w) -> (!w, !w, !w, !w) {
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : !w
  %f = linalg.fill ins(%zero : f32) outs(%e : !w) -> !w
  %x0 = tensor.extract_slice %x[0, 0, 0] [1, 64, 8] [1, 1, 1] : tensor<4x64x8xf32> to !x
  %g0 = linalg.matmul ins(%x0, %d : !x, !d) outs(%f : !w) -> !w
  %x1 = tensor.extract_slice %x[1, 0, 0] [1, 64, 8] [1, 1, 1] : tensor<4x64x8xf32> to !x
  %g1 = linalg.matmul ins(%x1, %d : !x, !d) outs(%f : !w) -> !w
  %x2 = tensor.extract_slice %x[2, 0, 0] [1, 64, 8] [1, 1, 1] : tensor<4x64x8xf32> to !x
  %g2 = linalg.matmul ins(%x2, %d : !x, !d) outs(%f : !w) -> !w
  %x3 = tensor.extract_slice %x[3, 0, 0] [1, 64, 8] [1, 1, 1] : tensor<4x64x8xf32> to !x
  %g3 = linalg.matmul ins(%x3, %d : !x, !d) outs(%f : !w) -> !w
  %n0 = linalg.sub ins(%w0, %g0 : !w, !w) outs(%e : !w) -> !w
  %n1 = linalg.sub ins(%w1, %g1 : !w, !w) outs(%e : !w) -> !w
  %n2 = linalg.sub ins(%w2, %g2 : !w, !w) outs(%e : !w) -> !w
  %n3 = linalg.sub ins(%w3, %g3 : !w, !w) outs(%e : !w) -> !w
  return %n0, %n1, %n2, %n3 : !w, !w, !w, !w
}
