// RUN: pydps-opt %s -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// A tiled dense layer with bias must be computed in the caller's output buffer.
// expect: allocs<=0 copies<=0
func.func @main(%xm: memref<4x8xf32>, %wm: memref<8x12xf32>, %bm: memref<4x12xf32>, %out: memref<4x12xf32>) {
  %z = arith.constant 0.0 : f32
  %x = bufferization.to_tensor %xm restrict : memref<4x8xf32> to tensor<4x8xf32>
  %w = bufferization.to_tensor %wm restrict : memref<8x12xf32> to tensor<8x12xf32>
  %b = bufferization.to_tensor %bm restrict : memref<4x12xf32> to tensor<4x12xf32>
  %e = tensor.empty() : tensor<4x12xf32>
  %r:2 = scf.forall (%j) = (0) to (12) step (4) shared_outs(%mm = %e, %o = %e) -> (tensor<4x12xf32>, tensor<4x12xf32>) {
    %ws = tensor.extract_slice %w[0, %j] [8, 4] [1, 1] : tensor<8x12xf32> to tensor<8x4xf32>
    %bs = tensor.extract_slice %b[0, %j] [4, 4] [1, 1] : tensor<4x12xf32> to tensor<4x4xf32>
    %ms = tensor.extract_slice %mm[0, %j] [4, 4] [1, 1] : tensor<4x12xf32> to tensor<4x4xf32>
    %os = tensor.extract_slice %o[0, %j] [4, 4] [1, 1] : tensor<4x12xf32> to tensor<4x4xf32>
    %f = linalg.fill ins(%z : f32) outs(%ms : tensor<4x4xf32>) -> tensor<4x4xf32>
    %m = linalg.matmul ins(%x, %ws : tensor<4x8xf32>, tensor<8x4xf32>) outs(%f : tensor<4x4xf32>) -> tensor<4x4xf32>
    %s = linalg.add ins(%m, %bs : tensor<4x4xf32>, tensor<4x4xf32>) outs(%os : tensor<4x4xf32>) -> tensor<4x4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %m into %mm[0, %j] [4, 4] [1, 1] : tensor<4x4xf32> into tensor<4x12xf32>
      tensor.parallel_insert_slice %s into %o[0, %j] [4, 4] [1, 1] : tensor<4x4xf32> into tensor<4x12xf32>
    }
  }
  bufferization.materialize_in_destination %r#1 in restrict writable %out : (tensor<4x12xf32>, memref<4x12xf32>) -> ()
  return
}
