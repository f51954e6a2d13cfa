// DEFINE: %{flags} = --donate @step:0:0 --donate @step:1:1 --donate @buffers:0:0 \
// DEFINE:   --donate @order_demands_a_copy:0:0 --donate @swapped:0:0 --donate @swapped:1:1
// RUN: pydps-opt %s %{flags} -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t %{flags}

// CHECK-LABEL: func.func @step(
// CHECK-SAME: %arg0: memref<4xf32> {{{.*}}pydps.returned = [0]}, %arg1: memref<4xf32> {{{.*}}pydps.returned = [1]}, %arg2: memref<4xf32>) {
// CHECK-NEXT: linalg.add ins(%arg1, %arg2 : {{.*}}) outs(%arg1 :
// CHECK-NEXT: linalg.add ins(%arg0, %arg1 : {{.*}}) outs(%arg0 :
// CHECK-NEXT: return{{$}}
func.func @step(%weights: tensor<4xf32>, %moment: tensor<4xf32>, %gradient: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %e = tensor.empty() : tensor<4xf32>
  %m = linalg.add ins(%moment, %gradient : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %w = linalg.add ins(%weights, %m : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  return %w, %m : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: func.func @buffers(
// CHECK-SAME: %arg0: memref<4xf32> {pydps.returned = [0]}) {
// CHECK-NEXT: linalg.add {{.*}} outs(%arg0 :
// CHECK-NEXT: return{{$}}
func.func @buffers(%a: memref<4xf32>) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  return %t : memref<4xf32>
}

// CHECK-LABEL: func.func @order_demands_a_copy(
// CHECK-SAME: %arg0: memref<4x4xf32> {pydps.returned = [0]}) {
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: memref.copy %[[T]], %arg0
func.func @order_demands_a_copy(%a: memref<4x4xf32>) -> memref<4x4xf32> {
  %t = memref.alloc() : memref<4x4xf32>
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%t : memref<4x4xf32>) permutation = [1, 0]
  return %t : memref<4x4xf32>
}

// CHECK-LABEL: func.func @swapped(
// CHECK-SAME: pydps.returned = [0]}, %arg1: {{.*}}pydps.returned = [1]}) {
// CHECK: memref.alloc
func.func @swapped(%a: tensor<4xf32>, %b: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  return %b, %a : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: func.func @not_donated(
// CHECK-SAME: %arg0: memref<4xf32>, %arg1: memref<4xf32> {pydps.result = 0 : i64}) {
func.func @not_donated(%a: memref<4xf32>) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  return %t : memref<4xf32>
}
