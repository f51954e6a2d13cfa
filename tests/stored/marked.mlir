#map = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @dynamic(%arg0: memref<?x4xf32>, %arg1: memref<4x4xf32>, %arg2: memref<?x4xf32> {pydps.result = 0 : i64}, %arg3: memref<?xi8> {pydps.workspace}) {
    %c0 = arith.constant 0 : index
    %c0_0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0_0 : memref<?x4xf32>
    %view = memref.view %arg3[%c0][%dim] : memref<?xi8> to memref<?x4xf32>
    %0 = builtin.unrealized_conversion_cast to index {pydps.unused}
    %alloc = memref.alloc(%0) : memref<?x4xf32>
    memref.copy %view, %alloc {pydps.place} : memref<?x4xf32> to memref<?x4xf32>
    linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0 : memref<?x4xf32>) outs(%alloc : memref<?x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %2 = math.exp %in : f32
      linalg.yield %2 : f32
    }
    %1 = builtin.unrealized_conversion_cast to index {pydps.unused}
    %alloc_1 = memref.alloc(%1) : memref<?x4xf32>
    linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0 : memref<?x4xf32>) outs(%alloc_1 : memref<?x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %2 = arith.negf %in : f32
      linalg.yield %2 : f32
    }
    linalg.matmul ins(%alloc, %arg1 : memref<?x4xf32>, memref<4x4xf32>) outs(%alloc_1 : memref<?x4xf32>)
    memref.copy %alloc_1, %arg2 {pydps.to_arg} : memref<?x4xf32> to memref<?x4xf32>
    return
  }
  func.func @dynamic_result_dims(%arg0: memref<?x4xf32>, %arg1: memref<4x4xf32>) -> index {
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?x4xf32>
    return %dim : index
  }
  func.func @dynamic_workspace_size(%arg0: memref<?x4xf32>, %arg1: memref<4x4xf32>) -> index {
    %c0 = arith.constant 0 : index
    %dim = memref.dim %arg0, %c0 : memref<?x4xf32>
    %c16 = arith.constant 16 : index
    %0 = arith.muli %dim, %c16 : index
    %c64 = arith.constant 64 : index
    %1 = arith.ceildivsi %0, %c64 : index
    %2 = arith.muli %1, %c64 : index
    return %2 : index
  }
  func.func @in_place(%arg0: memref<4xf32> {bufferization.writable = true, pydps.returned = [0]}) {
    %alloc = memref.alloc() {alignment = 64 : i64} : memref<4xf32>
    memref.copy %arg0, %alloc {pydps.place} : memref<4xf32> to memref<4xf32>
    linalg.add ins(%arg0, %arg0 : memref<4xf32>, memref<4xf32>) outs(%alloc : memref<4xf32>)
    %alloc_0 = memref.alloc() {alignment = 64 : i64, pydps.unused} : memref<4xf32>
    memref.copy %alloc, %alloc_0 {pydps.dead} : memref<4xf32> to memref<4xf32>
    memref.copy %alloc_0, %arg0 {pydps.dead} : memref<4xf32> to memref<4xf32>
    return
  }
  func.func @aligned(%arg0: memref<4xf32>, %arg1: memref<4xf32> {pydps.alignment = 64 : i64, pydps.result = 0 : i64}) {
    %alloc = memref.alloc() {alignment = 64 : i64} : memref<4xf32>
    %assume_align = memref.assume_alignment %alloc, 64 : memref<4xf32>
    linalg.exp ins(%arg0 : memref<4xf32>) outs(%assume_align : memref<4xf32>)
    memref.copy %alloc, %arg1 {pydps.to_arg} : memref<4xf32> to memref<4xf32>
    return
  }
  func.func @staged(%arg0: memref<4xf32>, %arg1: memref<4xf32>) {
    %alloca = memref.alloca() : memref<4xf32>
    %alloc = memref.alloc() {pydps.unused} : memref<4xf32>
    memref.copy %arg0, %alloc {pydps.dead} : memref<4xf32> to memref<4xf32>
    linalg.copy {pydps.place} ins(%arg0 : memref<4xf32>) outs(%alloca : memref<4xf32>)
    %alloc_0 = memref.alloc() : memref<4xf32>
    linalg.mul ins(%alloca, %alloca : memref<4xf32>, memref<4xf32>) outs(%alloc_0 : memref<4xf32>)
    memref.copy %alloc_0, %arg1 {pydps.to_target} : memref<4xf32> to memref<4xf32>
    memref.dealloc %alloc_0 {pydps.dead} : memref<4xf32>
    memref.dealloc %alloc {pydps.dead} : memref<4xf32>
    return
  }
  func.func private @declared(%arg0: memref<4xf32>, %arg1: memref<4xf32> {pydps.result = 0 : i64}) {
    %alloc = memref.alloc() : memref<4xf32>
    "accel.relu"(%arg0, %alloc) : (memref<4xf32>, memref<4xf32>) -> ()
    memref.copy %alloc, %arg1 {pydps.to_arg} : memref<4xf32> to memref<4xf32>
    return
  }
}

