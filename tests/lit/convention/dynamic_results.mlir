// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=_result_dims
// RUN: pydps check %s %t

// There is one value for each `?`. `pydps check` compares them with the real sizes.
// CHECK-LABEL: func.func @from_shapes(
// CHECK-SAME: %arg3: memref<?x3x?xf32> {pydps.result = 0 : i64}, %arg4: memref<?xf32> {pydps.result = 1 : i64}) {
// CHECK-NOT: memref.alloc
// CHECK: func.func @from_shapes_result_dims(%arg0: memref<?x?xf32>, %arg1: index, %arg2: f32) -> (index, index, index) {
func.func @from_shapes(%a: memref<?x?xf32>, %n: index, %x: f32) -> (memref<?x3x?xf32>, memref<?xf32>) {
  %c1 = arith.constant 1 : index
  %d = memref.dim %a, %c1 : memref<?x?xf32>
  %sum = arith.addi %d, %n : index
  %odd = affine.apply affine_map<()[n] -> (2 * n + 1)>()[%n]
  %t = memref.alloc(%d, %sum) : memref<?x3x?xf32>
  %u = memref.alloc(%odd) : memref<?xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<?x3x?xf32>)
  linalg.fill ins(%x : f32) outs(%u : memref<?xf32>)
  return %t, %u : memref<?x3x?xf32>, memref<?xf32>
}

func.func private @double(%n: index) -> index {
  %twice = arith.addi %n, %n : index
  return %twice : index
}

// A private function gets no size function.
// CHECK-LABEL: func.func private @inner(
// CHECK-SAME: %arg2: memref<?xf32> {pydps.result = 0 : i64}) {
func.func private @inner(%n: index, %x: f32) -> memref<?xf32> {
  %size = call @double(%n) : (index) -> index
  %t = memref.alloc(%size) : memref<?xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<?xf32>)
  return %t : memref<?xf32>
}

// CHECK-LABEL: func.func @through_calls(
// CHECK-SAME: %arg2: memref<?xf32> {pydps.result = 0 : i64}) {
// CHECK-NEXT: call @inner(%arg0, %arg1, %arg2)
// CHECK: func.func @through_calls_result_dims(%arg0: index, %arg1: f32) -> index {
func.func @through_calls(%n: index, %x: f32) -> memref<?xf32> {
  %r = call @inner(%n, %x) : (index, f32) -> memref<?xf32>
  return %r : memref<?xf32>
}

// CHECK-LABEL: func.func @from_data(
// CHECK-SAME: %arg2: memref<4xf32> {pydps.result = 1 : i64}) -> memref<?xf32> {
// CHECK: %[[T:.*]] = memref.alloc
// CHECK-NOT: memref.dealloc
// CHECK: return %[[T]]
func.func @from_data(%size: memref<index>, %x: f32) -> (memref<?xf32>, memref<4xf32>) {
  %n = memref.load %size[] : memref<index>
  %t = memref.alloc(%n) : memref<?xf32>
  %u = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<?xf32>)
  linalg.fill ins(%x : f32) outs(%u : memref<4xf32>)
  return %t, %u : memref<?xf32>, memref<4xf32>
}
