// RUN: %run-passes %s --pass='survey' | FileCheck %s

// Each function is annotated with what it needs.
// CHECK: @adds({{.*}}attributes {pydps.tmp.elementwise, pydps.tmp.gets_buffers, pydps.tmp.on_tensors}
// CHECK: @unranked({{.*}}attributes {pydps.tmp.left_on_tensors}
// CHECK: @on_buffers(%arg0: memref<4xf32>) {
!m = memref<4xf32>
!t = tensor<4xf32>
func.func @adds(%a: !t) -> !t {
  %sum = arith.addf %a, %a : !t
  return %sum : !t
}
func.func @unranked(%a: tensor<*xf32>) -> tensor<*xf32> {
  return %a : tensor<*xf32>
}
func.func @on_buffers(%a: !m) {
  return
}
