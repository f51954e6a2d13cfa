module {
  func.func @main(%arg0: tensor<6xf32>, %arg1: tensor<3xi64>, %arg2: tensor<3xf32>) -> tensor<6xf32> {
    %c6 = arith.constant 6 : index
    %c3 = arith.constant 3 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %0 = bufferization.to_buffer %arg0 : tensor<6xf32> to memref<6xf32>
    %expanded = tensor.expand_shape %arg1 [[0, 1]] output_shape [3, 1] : tensor<3xi64> into tensor<3x1xi64>
    %1 = bufferization.to_buffer %expanded : tensor<3x1xi64> to memref<3x1xi64>
    %expanded_0 = tensor.expand_shape %arg2 [[0, 1]] output_shape [3, 1] : tensor<3xf32> into tensor<3x1xf32>
    %2 = bufferization.to_buffer %expanded_0 : tensor<3x1xf32> to memref<3x1xf32>
    %alloc = memref.alloc() : memref<6xf32>
    memref.copy %0, %alloc : memref<6xf32> to memref<6xf32>
    scf.for %arg3 = %c0 to %c3 step %c1 {
      scf.for %arg4 = %c0 to %c1 step %c1 {
        %4 = memref.load %2[%arg3, %arg4] : memref<3x1xf32>
        %5 = memref.load %1[%arg3, %c0] : memref<3x1xi64>
        %6 = arith.index_cast %5 : i64 to index
        %7 = arith.addi %6, %arg4 : index
        %8 = memref.load %alloc[%7] : memref<6xf32>
        %9 = arith.addf %8, %4 : f32
        memref.store %9, %alloc[%7] : memref<6xf32>
      }
    }
    %alloc_1 = memref.alloc() : memref<6xf32>
    %3 = bufferization.to_tensor %alloc_1 : memref<6xf32> to tensor<6xf32>
    %alloc_2 = memref.alloc() : memref<f32>
    scf.for %arg3 = %c0 to %c6 step %c1 {
      %4 = arith.cmpi eq, %arg3, %c0 : index
      scf.if %4 {
        %5 = memref.load %alloc[%arg3] : memref<6xf32>
        memref.store %5, %alloc_1[%arg3] : memref<6xf32>
      } else {
        %5 = arith.subi %arg3, %c1 : index
        %6 = memref.load %alloc_1[%5] : memref<6xf32>
        %7 = memref.load %alloc[%arg3] : memref<6xf32>
        %8 = arith.addf %6, %7 : f32
        memref.store %8, %alloc_1[%arg3] : memref<6xf32>
        memref.store %8, %alloc_2[] : memref<f32>
      }
    }
    return %3 : tensor<6xf32>
  }
}
