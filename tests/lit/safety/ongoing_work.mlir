// RUN: pydps-opt %s --workspace --split-input-file | FileCheck %s

// The inner wait may get the outer DMA's signal, so neither DMA is known to end there.
// CHECK-LABEL: func.func @one_tag_twice(
// CHECK: %[[SOURCE:.*]] = memref.alloc() : memref<4xf32>
// CHECK: memref.dma_start %[[SOURCE]]
func.func @one_tag_twice(%arg0: memref<4xf32>, %arg1: memref<4xf32>, %arg2: memref<4xf32>, %arg3: memref<4xf32>, %arg4: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %alloc = memref.alloc() : memref<4xf32>
  %alloc_0 = memref.alloc() : memref<4xf32>
  %alloc_1 = memref.alloc() : memref<1xi32>
  linalg.exp ins(%arg0 : memref<4xf32>) outs(%alloc : memref<4xf32>)
  memref.dma_start %arg0[%c0], %arg1[%c0], %c4, %alloc_1[%c0] : memref<4xf32>, memref<4xf32>, memref<1xi32>
  scf.if %arg4 {
    memref.dma_start %alloc[%c0], %arg2[%c0], %c4, %alloc_1[%c0] : memref<4xf32>, memref<4xf32>, memref<1xi32>
    memref.dma_wait %alloc_1[%c0], %c4 : memref<1xi32>
  }
  linalg.abs ins(%arg0 : memref<4xf32>) outs(%alloc_0 : memref<4xf32>)
  %0 = memref.load %alloc_0[%c1] : memref<4xf32>
  memref.store %0, %arg3[%c0] : memref<4xf32>
  memref.dma_wait %alloc_1[%c0], %c4 : memref<1xi32>
  memref.dealloc %alloc : memref<4xf32>
  memref.dealloc %alloc_0 : memref<4xf32>
  memref.dealloc %alloc_1 : memref<1xi32>
  return
}

// -----

// The first copy may still read its source, although a later one in the stream overwrites that.
// CHECK-LABEL: func.func @overwritten_later_in_the_stream(
// CHECK: linalg.abs ins(%[[SOURCE:[a-z_0-9]+]] :
// CHECK-NOT: outs(%[[SOURCE]] :
// CHECK: memref.load
func.func @overwritten_later_in_the_stream(%arg0: memref<4xf32>, %arg1: memref<4xf32>, %arg2: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %alloc = memref.alloc() : memref<4xf32>
  %alloc_0 = memref.alloc() : memref<4xf32>
  linalg.exp ins(%arg0 : memref<4xf32>) outs(%alloc : memref<4xf32>)
  %0 = gpu.wait async
  %1 = gpu.memcpy async [%0] %arg1, %alloc : memref<4xf32>, memref<4xf32>
  linalg.abs ins(%alloc : memref<4xf32>) outs(%alloc_0 : memref<4xf32>)
  %2 = memref.load %alloc_0[%c0] : memref<4xf32>
  %3 = gpu.memcpy async [%1] %alloc, %arg0 : memref<4xf32>, memref<4xf32>
  %4 = gpu.memcpy async [%3] %arg2, %alloc : memref<4xf32>, memref<4xf32>
  gpu.wait [%4]
  memref.store %2, %arg2[%c0] : memref<4xf32>
  memref.dealloc %alloc : memref<4xf32>
  memref.dealloc %alloc_0 : memref<4xf32>
  return
}

// -----

// The task ends at the group's wait, and may read %t until then.
// CHECK-LABEL: func.func @ends_before_its_own_wait(
// CHECK: linalg.abs ins(%[[SOURCE:[a-z_0-9]+]] :
// CHECK-NOT: outs(%[[SOURCE]] :
// CHECK: memref.load
!m = memref<4xf32>
func.func @ends_before_its_own_wait(%a: !m, %out: !m, %i: index) -> f32 {
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : !m
  %u = memref.alloc() : !m
  linalg.exp ins(%a : !m) outs(%t : !m)
  %group = async.create_group %c1 : !async.group
  %task = async.execute {
    linalg.add ins(%t, %out : !m, !m) outs(%out : !m)
    async.yield
  }
  %rank = async.add_to_group %task, %group : !async.token
  linalg.abs ins(%t : !m) outs(%u : !m)
  %x = memref.load %u[%i] : !m
  async.await_all %group
  linalg.fill ins(%x : f32) outs(%t : !m)
  async.await %task : !async.token
  %y = memref.load %t[%i] : !m
  return %y : f32
}
