// RUN: pydps-opt %s | FileCheck %s --check-prefixes=CHECK,DEFAULT
// RUN: pydps-opt %s --identity-layouts -o %t
// RUN: FileCheck %s --input-file=%t --check-prefixes=CHECK,PLAIN
// RUN: pydps check %s %t

// CHECK-LABEL: func.func @into_a_window(
// DEFAULT: linalg.add {{.*}} outs(%subview :
// DEFAULT-NOT: memref.copy
// PLAIN: linalg.add {{.*}} outs(%alloc : memref<4xf32>)
// PLAIN: memref.copy
func.func @into_a_window(%a: memref<4xf32>, %all: memref<8xf32>) {
  %out = memref.subview %all[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @from_a_strided_argument(
// DEFAULT-NEXT: linalg.add ins(%arg0, %arg1 :
// PLAIN: memref.copy %arg0, %alloc
func.func @from_a_strided_argument(%a: memref<4xf32, strided<[?], offset: ?>>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  memref.copy %a, %t : memref<4xf32, strided<[?], offset: ?>> to memref<4xf32>
  linalg.add ins(%t, %out : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @concat(
// DEFAULT-NOT: memref.copy
// PLAIN: linalg.add {{.*}} outs(%{{[a-z_0-9]+}} : memref<4xf32>)
// PLAIN: linalg.mul {{.*}} outs(%{{[a-z_0-9]+}} : memref<4xf32>)
func.func @concat(%a: tensor<4xf32>) -> tensor<8xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %s = linalg.add ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %p = linalg.mul ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.concat dim(0) %s, %p : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}

// CHECK-LABEL: func.func @whole_argument(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
// CHECK-NEXT: return
func.func @whole_argument(%a: memref<4xf32>, %out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}
