// RUN: pydps-opt %s | FileCheck %s
// RUN: pydps-opt %s --emit=tensor | FileCheck %s --check-prefix=TENSOR

// An out-param comes before the workspace, so its size cannot depend on that or on what follows.
// CHECK: @f({{.*}}) -> memref<?xindex>
// CHECK-NOT: result_dims
// On tensors it comes last.
// TENSOR: @f_result_dims(%arg0: memref<64xi8>, %arg1: index, %arg2: index)
// TENSOR-NEXT: return %arg1
func.func @f(%w: memref<64xi8> {pydps.workspace}, %n: index, %m: index) -> tensor<?xindex> {
  %t = tensor.splat %m[%n] : tensor<?xindex>
  return %t : tensor<?xindex>
}
