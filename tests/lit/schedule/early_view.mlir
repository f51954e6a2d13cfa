// RUN: pydps-opt %s --memory-budget 48KiB --fold-views --emit=schedule | FileCheck %s

// The sum frees %hidden, and runs early. The transpose beside it frees nothing before its user has run.
// CHECK: transform.annotate %op#{{[0-9]+}} "pydps.early"
// CHECK-NOT: "pydps.early"
!t = tensor<64x64xf32>
func.func @main(%x: !t, %w: !t) -> (!t, tensor<64xf32>) {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !t
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !t) -> !t
  %kept = linalg.matmul ins(%x, %w : !t, !t) outs(%zeros : !t) -> !t
  %hidden = linalg.matmul ins(%kept, %w : !t, !t) outs(%zeros : !t) -> !t
  %second = linalg.matmul ins(%w, %x : !t, !t) outs(%zeros : !t) -> !t
  %third = linalg.matmul ins(%second, %second : !t, !t) outs(%zeros : !t) -> !t
  %turned = linalg.transpose ins(%kept : !t) outs(%empty : !t) permutation = [1, 0]
  %row = tensor.empty() : tensor<64xf32>
  %start = linalg.fill ins(%zero : f32) outs(%row : tensor<64xf32>) -> tensor<64xf32>
  %sums = linalg.reduce { arith.addf } ins(%hidden : !t) outs(%start : tensor<64xf32>) dimensions = [1]
  %result = linalg.matmul ins(%third, %turned : !t, !t) outs(%zeros : !t) -> !t
  return %result, %sums : !t, tensor<64xf32>
}
