// RUN: pydps-opt %s --split-input-file | FileCheck %s --implicit-check-not='memref.{{copy|alloc\(}}'

// Each function computes into a temporary through an op whose effects and end are known.
// The unsafe forms are in tests/witnesses and in unusual_buffers.mlir.

// CHECK-LABEL: func.func @dma(
func.func @dma(%arg0: memref<8xf32>, %arg1: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %alloc = memref.alloc() : memref<8xf32>
  %alloca = memref.alloca() : memref<1xi32>
  memref.dma_start %arg0[%c0], %alloc[%c0], %c8, %alloca[%c0] : memref<8xf32>, memref<8xf32>, memref<1xi32>
  memref.dma_wait %alloca[%c0], %c8 : memref<1xi32>
  linalg.add ins(%alloc, %alloc : memref<8xf32>, memref<8xf32>) outs(%alloc : memref<8xf32>)
  memref.copy %alloc, %arg1 : memref<8xf32> to memref<8xf32>
  memref.dealloc %alloc : memref<8xf32>
  return
}

// -----

// CHECK-LABEL: func.func @affine_dma(
func.func @affine_dma(%arg0: memref<8xf32>, %arg1: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %alloc = memref.alloc() : memref<8xf32>
  %alloca = memref.alloca() : memref<1xi32>
  affine.dma_start %arg0[0], %alloc[0], %alloca[0], %c8 : memref<8xf32>, memref<8xf32>, memref<1xi32>
  affine.dma_wait %alloca[0], %c8 : memref<1xi32>
  linalg.add ins(%alloc, %alloc : memref<8xf32>, memref<8xf32>) outs(%alloc : memref<8xf32>)
  memref.copy %alloc, %arg1 : memref<8xf32> to memref<8xf32>
  memref.dealloc %alloc : memref<8xf32>
  return
}

// -----

// CHECK-LABEL: func.func @async(
func.func @async(%arg0: memref<8xf32>, %arg1: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %alloc = memref.alloc() : memref<8xf32>
  %token = async.execute {
    linalg.add ins(%arg0, %arg0 : memref<8xf32>, memref<8xf32>) outs(%alloc : memref<8xf32>)
    async.yield
  }
  async.await %token : !async.token
  memref.copy %alloc, %arg1 : memref<8xf32> to memref<8xf32>
  memref.dealloc %alloc : memref<8xf32>
  return
}

// -----

// CHECK-LABEL: func.func @openmp(
func.func @openmp(%arg0: memref<8xf32>, %arg1: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %alloc = memref.alloc() : memref<8xf32>
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%arg2) : index = (%c0) to (%c8) step (%c1) {
        %0 = memref.load %arg0[%arg2] : memref<8xf32>
        memref.store %0, %alloc[%arg2] : memref<8xf32>
        omp.yield
      }
    }
    omp.terminator
  }
  memref.copy %alloc, %arg1 : memref<8xf32> to memref<8xf32>
  memref.dealloc %alloc : memref<8xf32>
  return
}

// -----

// CHECK-LABEL: func.func @launch_with_a_barrier(
func.func @launch_with_a_barrier(%arg0: memref<8xf32>, %arg1: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %alloc = memref.alloc() : memref<8xf32>
  gpu.launch blocks(%arg2, %arg3, %arg4) in (%arg8 = %c1, %arg9 = %c1, %arg10 = %c1) threads(%arg5, %arg6, %arg7) in (%arg11 = %c8, %arg12 = %c1, %arg13 = %c1) {
    %0 = memref.load %arg0[%arg5] : memref<8xf32>
    gpu.barrier
    memref.store %0, %alloc[%arg5] : memref<8xf32>
    gpu.terminator
  }
  memref.copy %alloc, %arg1 : memref<8xf32> to memref<8xf32>
  memref.dealloc %alloc : memref<8xf32>
  return
}

// -----

// CHECK-LABEL: func.func @round_trip_to_a_device(
func.func @round_trip_to_a_device(%arg0: memref<8xf32>, %arg1: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %alloc = memref.alloc() : memref<8xf32>
  %0 = gpu.wait async
  %memref, %asyncToken = gpu.alloc async [%0] () : memref<8xf32>
  %1 = gpu.memcpy async [%asyncToken] %memref, %arg0 : memref<8xf32>, memref<8xf32>
  %2 = gpu.memcpy async [%1] %alloc, %memref : memref<8xf32>, memref<8xf32>
  %3 = gpu.dealloc async [%2] %memref : memref<8xf32>
  gpu.wait [%3]
  memref.copy %alloc, %arg1 : memref<8xf32> to memref<8xf32>
  memref.dealloc %alloc : memref<8xf32>
  return
}

// -----

// CHECK-LABEL: func.func @kernel(
module attributes {gpu.container_module} {
  gpu.module @k {
    gpu.func @f(%arg0: memref<8xf32>, %arg1: memref<8xf32>) kernel {
      gpu.return
    }
  }
  func.func @kernel(%arg0: memref<8xf32>, %arg1: memref<8xf32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %alloc = memref.alloc() : memref<8xf32>
    gpu.launch_func  @k::@f blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1)  args(%arg0 : memref<8xf32>, %alloc : memref<8xf32>)
    memref.copy %alloc, %arg1 : memref<8xf32> to memref<8xf32>
    memref.dealloc %alloc : memref<8xf32>
    return
  }
}

// -----

// CHECK-LABEL: func.func @distinct_temporary(
func.func @distinct_temporary(%arg0: memref<8xf32>, %arg1: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %alloc = memref.alloc() : memref<8xf32>
  %0:2 = memref.distinct_objects %arg0, %alloc : memref<8xf32>, memref<8xf32>
  linalg.add ins(%0#0, %0#0 : memref<8xf32>, memref<8xf32>) outs(%0#1 : memref<8xf32>)
  memref.copy %alloc, %arg1 : memref<8xf32> to memref<8xf32>
  memref.dealloc %alloc : memref<8xf32>
  return
}

// -----

// CHECK-LABEL: func.func @distinct_arguments(
func.func @distinct_arguments(%arg0: memref<8xf32>, %arg1: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %alloc = memref.alloc() : memref<8xf32>
  %0:2 = memref.distinct_objects %arg0, %arg1 : memref<8xf32>, memref<8xf32>
  linalg.add ins(%0#0, %0#0 : memref<8xf32>, memref<8xf32>) outs(%alloc : memref<8xf32>)
  memref.copy %alloc, %0#1 : memref<8xf32> to memref<8xf32>
  memref.dealloc %alloc : memref<8xf32>
  return
}

// -----

// CHECK-LABEL: func.func @call_with_scalars(
func.func private @tick(index)
func.func @call_with_scalars(%arg0: memref<8xf32>, %arg1: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %alloc = memref.alloc() : memref<8xf32>
  linalg.add ins(%arg0, %arg0 : memref<8xf32>, memref<8xf32>) outs(%alloc : memref<8xf32>)
  call @tick(%c1) : (index) -> ()
  memref.copy %alloc, %arg1 : memref<8xf32> to memref<8xf32>
  memref.dealloc %alloc : memref<8xf32>
  return
}

// -----

// CHECK-LABEL: func.func @vector_cast(
func.func @vector_cast(%v: vector<1xf32>, %out: memref<1xf32>) {
  %t = memref.alloc() : memref<1xf32>
  %whole = vector.type_cast %t : memref<1xf32> to memref<vector<1xf32>>
  memref.store %v, %whole[] : memref<vector<1xf32>>
  memref.copy %t, %out : memref<1xf32> to memref<1xf32>
  return
}
