// RUN: pydps-opt %s 2>%t | not grep memref.dealloc
// RUN: FileCheck %s --input-file=%t

// Each of these buffers is used after its block has ended, so it is not freed, and a note says so.

// CHECK: note: @stored does not free a buffer
func.func @stored(%t: tensor<4xf32>, %slot: memref<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %box = memref.alloca() : memref<memref<4xf32>>
  %true = arith.constant true
  scf.execute_region {
    %u = arith.addf %t, %t : tensor<4xf32>
    %m = bufferization.to_buffer %u : tensor<4xf32> to memref<4xf32>
    memref.store %m, %box[] : memref<memref<4xf32>>
    scf.yield
  }
  %l = memref.load %box[] : memref<memref<4xf32>>
  %v = memref.load %l[%c0] : memref<4xf32>
  return %v : f32
}

// CHECK: note: @addressed does not free a buffer
func.func @addressed(%a: tensor<4xf32>, %c: i1) -> f32 {
  %p = scf.execute_region -> index {
    %u = arith.addf %a, %a : tensor<4xf32>
    %m = bufferization.to_buffer %u read_only : tensor<4xf32> to memref<4xf32>
    %q = memref.extract_aligned_pointer_as_index %m : memref<4xf32> -> index
    scf.yield %q : index
  }
  %i = arith.index_cast %p : index to i64
  %ptr = llvm.inttoptr %i : i64 to !llvm.ptr
  %v = llvm.load %ptr : !llvm.ptr -> f32
  return %v : f32
}

// CHECK: note: @async_call does not free a buffer
async.func @work(%m: memref<4xf32>, %o: memref<4xf32>) -> !async.token {
  memref.copy %m, %o : memref<4xf32> to memref<4xf32>
  return
}
func.func @async_call(%a: tensor<4xf32>, %o: memref<4xf32>) -> !async.token {
  %u = arith.addf %a, %a : tensor<4xf32>
  %m = bufferization.to_buffer %u read_only : tensor<4xf32> to memref<4xf32>
  %t = async.call @work(%m, %o) : (memref<4xf32>, memref<4xf32>) -> !async.token
  return %t : !async.token
}

// CHECK: note: @gpu_copy does not free a buffer
func.func @gpu_copy(%a: tensor<4xf32>, %o: memref<4xf32>) -> !gpu.async.token {
  %u = arith.addf %a, %a : tensor<4xf32>
  %m = bufferization.to_buffer %u read_only : tensor<4xf32> to memref<4xf32>
  %w = gpu.wait async
  %t = gpu.memcpy async [%w] %o, %m : memref<4xf32>, memref<4xf32>
  return %t : !gpu.async.token
}
