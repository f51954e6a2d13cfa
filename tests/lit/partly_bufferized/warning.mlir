// RUN: pydps-opt %s --allow-unregistered-dialect -o %t 2>&1 | FileCheck %s

func.func private @any_rank() -> tensor<*xf32>
func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  // CHECK: warning.mlir:[[@LINE+1]]:8: warning: 'my.sort' stays on tensors
  %s = "my.sort"(%a) : (tensor<4xf32>) -> tensor<4xf32>
  // CHECK: warning.mlir:[[@LINE+1]]:8: warning: '@any_rank' stays on tensors
  %u = call @any_rank() : () -> tensor<*xf32>
  return %s : tensor<4xf32>
}
