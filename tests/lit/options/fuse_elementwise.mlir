// RUN: pydps-opt %s | FileCheck %s --check-prefix=DEFAULT
// RUN: pydps-opt %s --fuse-elementwise -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// CHECK-LABEL: func.func @chain(
// CHECK-NEXT: linalg.generic {{.*}} outs(%arg2 :
// CHECK-NEXT: ^bb0
// CHECK-DAG: arith.addf
// CHECK-DAG: arith.mulf
// CHECK: arith.subf
// CHECK-NEXT: linalg.yield
// CHECK-NEXT: }
// CHECK-NEXT: return
// DEFAULT-LABEL: func.func @chain(
// DEFAULT: memref.alloc
func.func @chain(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %sum = arith.addf %a, %b : tensor<4xf32>
  %product = arith.mulf %a, %b : tensor<4xf32>
  %r = arith.subf %sum, %product : tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @tosa(
// CHECK-NEXT: linalg.generic {{.*}} outs(%arg2 :
// CHECK-NEXT: ^bb0
// CHECK-NEXT: arith.addf
// CHECK-NEXT: math.absf
func.func @tosa(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %sum = tosa.add %a, %b : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %r = tosa.abs %sum : (tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
