// RUN: pydps-opt %s --workspace -o %t
// RUN: FileCheck %s --input-file=%t

// A broadcast that moves down takes along the free of its input.
// CHECK-LABEL: func.func @delayed_broadcast(
// CHECK: %[[S:.*]] = memref.alloc() : memref<4xf32, 1>
// CHECK: linalg.broadcast
// CHECK-NEXT: memref.dealloc %[[S]]
func.func @delayed_broadcast(%a: memref<4xf32>, %b: memref<3x4xf32>, %o: memref<3x4xf32>) {
  %s = memref.alloc() : memref<4xf32, 1>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%s : memref<4xf32, 1>)
  %v = memref.alloc() : memref<3x4xf32>
  linalg.broadcast ins(%s : memref<4xf32, 1>) outs(%v : memref<3x4xf32>) dimensions = [0]
  memref.dealloc %s : memref<4xf32, 1>
  linalg.add ins(%b, %o : memref<3x4xf32>, memref<3x4xf32>) outs(%o : memref<3x4xf32>)
  linalg.add ins(%b, %o : memref<3x4xf32>, memref<3x4xf32>) outs(%o : memref<3x4xf32>)
  linalg.add ins(%v, %o : memref<3x4xf32>, memref<3x4xf32>) outs(%o : memref<3x4xf32>)
  memref.dealloc %v : memref<3x4xf32>
  return
}

// The caller freed this result. Now that it is copied out, the function does.
// CHECK-LABEL: func.func @copied_out(
// CHECK: memref.copy %[[S:.*]], %arg1
// CHECK-NEXT: memref.dealloc %[[S]]
func.func @copied_out(%a: memref<4xf32>) -> memref<4xf32, 1> {
  %s = memref.alloc() : memref<4xf32, 1>
  linalg.add ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%s : memref<4xf32, 1>)
  call @peek(%s) : (memref<4xf32, 1>) -> ()
  return %s : memref<4xf32, 1>
}
func.func private @peek(memref<4xf32, 1>)

// A tensor result is in the default space, wherever it is computed.
// CHECK-LABEL: func.func @tensor_in_another_space(
// CHECK-SAME: %arg2: memref<4xf32> {pydps.result = 0 : i64}
// CHECK: %[[T:.*]] = memref.alloc() {{.*}} : memref<4xf32, 1>
// CHECK: memref.copy %[[T]], %arg2
// CHECK-NEXT: memref.dealloc %[[T]]
func.func @tensor_in_another_space(%c: i1, %a: tensor<4xf32>) -> tensor<4xf32> {
  %e = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<4xf32>
  %y = linalg.add ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
