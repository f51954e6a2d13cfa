#map = affine_map<(d0) -> (d0)>
module @jit_totals {
  func.func public @main(%arg0: tensor<6xf32>, %arg1: tensor<3xi32>, %arg2: tensor<3xf32>) -> tensor<6xf32> {
    %c6 = arith.constant 6 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<0.000000e+00> : tensor<f32>
    %c0_i32 = arith.constant 0 : i32
    %c6_i32 = arith.constant 6 : i32
    %0 = bufferization.to_buffer %arg2 : tensor<3xf32> to memref<3xf32, strided<[?], offset: ?>>
    %1 = tensor.empty() : tensor<3xi1>
    %2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg1 : tensor<3xi32>) outs(%1 : tensor<3xi1>) {
    ^bb0(%in: i32, %out: i1):
      %16 = arith.cmpi slt, %in, %c0_i32 : i32
      linalg.yield %16 : i1
    } -> tensor<3xi1>
    %3 = tensor.empty() : tensor<3xi32>
    %4 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg1 : tensor<3xi32>) outs(%3 : tensor<3xi32>) {
    ^bb0(%in: i32, %out: i32):
      %16 = arith.addi %in, %c6_i32 : i32
      linalg.yield %16 : i32
    } -> tensor<3xi32>
    %5 = tensor.empty() : tensor<3xi32>
    %6 = linalg.generic {indexing_maps = [#map, #map, #map, #map], iterator_types = ["parallel"]} ins(%2, %4, %arg1 : tensor<3xi1>, tensor<3xi32>, tensor<3xi32>) outs(%5 : tensor<3xi32>) {
    ^bb0(%in: i1, %in_0: i32, %in_1: i32, %out: i32):
      %16 = arith.select %in, %in_0, %in_1 : i32
      linalg.yield %16 : i32
    } -> tensor<3xi32>
    %expanded = tensor.expand_shape %6 [[0, 1]] output_shape [3, 1] : tensor<3xi32> into tensor<3x1xi32>
    %7 = bufferization.to_buffer %expanded : tensor<3x1xi32> to memref<3x1xi32, strided<[?, ?], offset: ?>>
    %8 = bufferization.alloc_tensor() copy(%arg0) : tensor<6xf32>
    %9 = bufferization.to_buffer %8 : tensor<6xf32> to memref<6xf32, strided<[?], offset: ?>>
    scf.for %arg3 = %c0 to %c3 step %c1 {
      %16 = memref.load %0[%arg3] : memref<3xf32, strided<[?], offset: ?>>
      %17 = memref.load %7[%arg3, %c0] : memref<3x1xi32, strided<[?, ?], offset: ?>>
      %18 = arith.index_cast %17 : i32 to index
      %19 = memref.load %9[%18] : memref<6xf32, strided<[?], offset: ?>>
      %20 = arith.addf %19, %16 : f32
      memref.store %20, %9[%18] : memref<6xf32, strided<[?], offset: ?>>
    }
    %10 = tensor.empty() : tensor<6xf32>
    %11 = bufferization.alloc_tensor() copy(%10) : tensor<6xf32>
    %12 = bufferization.to_buffer %11 : tensor<6xf32> to memref<6xf32, strided<[?], offset: ?>>
    %13 = bufferization.alloc_tensor() copy(%cst) : tensor<f32>
    %14 = bufferization.to_buffer %13 : tensor<f32> to memref<f32, strided<[], offset: ?>>
    scf.for %arg3 = %c0 to %c6 step %c1 {
      %16 = arith.cmpi eq, %arg3, %c0 : index
      scf.if %16 {
        %17 = memref.load %9[%arg3] : memref<6xf32, strided<[?], offset: ?>>
        memref.store %17, %12[%arg3] : memref<6xf32, strided<[?], offset: ?>>
      } else {
        %17 = arith.subi %arg3, %c1 : index
        %18 = memref.load %12[%17] : memref<6xf32, strided<[?], offset: ?>>
        %19 = memref.load %9[%arg3] : memref<6xf32, strided<[?], offset: ?>>
        %20 = arith.addf %18, %19 : f32
        memref.store %20, %12[%arg3] : memref<6xf32, strided<[?], offset: ?>>
        memref.store %20, %14[] : memref<f32, strided<[], offset: ?>>
      }
    }
    %15 = bufferization.to_tensor %12 : memref<6xf32, strided<[?], offset: ?>> to tensor<6xf32>
    return %15 : tensor<6xf32>
  }
}
