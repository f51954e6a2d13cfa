// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t

// A result that a task may still write is returned as it is.
// CHECK-NOT: pydps.result
// CHECK: func.func @waited_for(
// CHECK-SAME: pydps.result

async.func @work(%x: f32, %t: memref<4xf32>) -> !async.token {
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  return
}
func.func @async_call(%x: f32) -> (memref<4xf32>, !async.token) {
  %t = memref.alloc() : memref<4xf32>
  %done = async.call @work(%x, %t) : (f32, memref<4xf32>) -> !async.token
  return %t, %done : memref<4xf32>, !async.token
}

func.func @gpu_launch(%x: f32) -> (memref<4xf32>, !gpu.async.token) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %t = memref.alloc() : memref<4xf32>
  %done = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    memref.store %x, %t[%tx] : memref<4xf32>
    gpu.terminator
  }
  return %t, %done : memref<4xf32>, !gpu.async.token
}

func.func @omp_task(%x: f32) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  omp.task {
    linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
    omp.terminator
  }
  return %t : memref<4xf32>
}

func.func @waited_for(%x: f32) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  omp.task {
    linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
    omp.terminator
  }
  omp.taskwait
  return %t : memref<4xf32>
}
