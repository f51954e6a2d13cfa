// RUN: pydps-opt %s -o %t
// RUN: pydps check %s %t

// To shift its tensors, the loop saves one in a buffer of its own. That is freed like the others.
func.func @main(%x: f32, %is_summed: i1) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %room = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<4xf32>
  %start = linalg.fill ins(%x : f32) outs(%room : tensor<4xf32>) -> tensor<4xf32>
  %count = arith.select %is_summed, %c3, %c0 : index
  %r:2 = scf.for %i = %c0 to %count step %c1 iter_args(%older = %start, %newer = %start) -> (tensor<4xf32>, tensor<4xf32>) {
    %sum = linalg.add ins(%newer, %older : tensor<4xf32>, tensor<4xf32>) outs(%room : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %newer, %sum : tensor<4xf32>, tensor<4xf32>
  }
  return %r#1 : tensor<4xf32>
}
