// RUN: pydps-opt %s --split-input-file -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps-opt %t --split-input-file | diff - %t

// The task captures the buffer, and the caller could tell it from a copy.
// CHECK: func.func private @g(%arg0: memref<4xf32>) -> memref<4xf32>
func.func private @g(%arg0: memref<4xf32>) -> memref<4xf32> {
  %alloc = memref.alloc() : memref<4xf32>
  %token = async.execute {
    linalg.add ins(%arg0, %arg0 : memref<4xf32>, memref<4xf32>) outs(%alloc : memref<4xf32>)
    async.yield
  }
  async.await %token : !async.token
  return %alloc : memref<4xf32>
}
func.func @awaited(%arg0: memref<4xf32>) -> memref<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %cst = arith.constant 1.000000e+00 : f32
  %0 = call @g(%arg0) : (memref<4xf32>) -> memref<4xf32>
  memref.store %cst, %0[%c0] : memref<4xf32>
  memref.store %cst, %arg0[%c1] : memref<4xf32>
  return %0 : memref<4xf32>
}

// -----

// CHECK: func.func @sized_through_a_promise({{.*}}) -> memref<?xf32>
func.func @sized_through_a_promise(%arg0: memref<?xf32>, %arg1: memref<?xf32>) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %0:2 = memref.distinct_objects %arg0, %arg1 : memref<?xf32>, memref<?xf32>
  %dim = memref.dim %0#0, %c0 : memref<?xf32>
  %alloc = memref.alloc(%dim) : memref<?xf32>
  linalg.add ins(%0#0, %0#0 : memref<?xf32>, memref<?xf32>) outs(%alloc : memref<?xf32>)
  return %alloc : memref<?xf32>
}

// -----

// CHECK: func.func @returned_through_a_promise({{.*}} {pydps.result = 0 : i64})
func.func private @g(%arg0: memref<4xf32>, %arg1: memref<4xf32>) -> memref<4xf32> {
  %0:2 = memref.distinct_objects %arg0, %arg1 : memref<4xf32>, memref<4xf32>
  linalg.add ins(%0#1, %0#1 : memref<4xf32>, memref<4xf32>) outs(%0#0 : memref<4xf32>)
  return %0#0 : memref<4xf32>
}
func.func @returned_through_a_promise(%arg0: memref<4xf32>, %arg1: memref<4xf32>) -> memref<4xf32> {
  %0 = call @g(%arg0, %arg1) : (memref<4xf32>, memref<4xf32>) -> memref<4xf32>
  return %0 : memref<4xf32>
}

// -----

// What is known of bounds for the workspace does not make two sizes equal.
// CHECK: func.func @same_size_by_a_bound({{.*}}) -> memref<?xf32>
func.func @same_size_by_a_bound(%arg0: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %cst = arith.constant 1.000000e+00 : f32
  %0 = scf.for %arg1 = %c0 to %c2 step %c1 iter_args(%arg2 = %arg0) -> (tensor<?xf32>) {
    %dim = tensor.dim %arg2, %c0 : tensor<?xf32>
    %1 = arith.divui %dim, %c2 : index
    %2 = arith.maxsi %1, %dim : index
    %splat = tensor.splat %cst[%2] : tensor<?xf32>
    scf.yield %splat : tensor<?xf32>
  }
  return %0 : tensor<?xf32>
}

// -----

// Callers are asked for no alignment, so the buffer that the cast needs aligned stays.
// CHECK: func.func @vector_cast(%arg0: memref<8xf32>, %arg1: memref<8xf32> {pydps.result = 0 : i64})
// CHECK: memref.copy
func.func @vector_cast(%arg0: memref<8xf32>) -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %alloc = memref.alloc() {alignment = 32 : i64} : memref<8xf32>
  %0 = vector.type_cast %alloc : memref<8xf32> to memref<vector<8xf32>>
  %1 = vector.load %arg0[%c0] : memref<8xf32>, vector<8xf32>
  memref.store %1, %0[] : memref<vector<8xf32>>
  return %alloc : memref<8xf32>
}
