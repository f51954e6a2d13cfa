// RUN: pydps-opt %s -o %t
// RUN: %within-bounds %s %t
// RUN: pydps check %s %t

// A stencil is a chain of ops whose outs are their first inputs, which are overlapping slices of a read-only field.
// expect: allocs<=0 copies<=0
func.func @main(%u: tensor<10xf32>) -> tensor<8xf32> {
  %w = arith.constant dense<0.25> : tensor<8xf32>
  %l = tensor.extract_slice %u[0] [8] [1] : tensor<10xf32> to tensor<8xf32>
  %c = tensor.extract_slice %u[1] [8] [1] : tensor<10xf32> to tensor<8xf32>
  %r = tensor.extract_slice %u[2] [8] [1] : tensor<10xf32> to tensor<8xf32>
  %0 = linalg.add ins(%l, %r : tensor<8xf32>, tensor<8xf32>) outs(%l : tensor<8xf32>) -> tensor<8xf32>
  %1 = linalg.add ins(%c, %0 : tensor<8xf32>, tensor<8xf32>) outs(%c : tensor<8xf32>) -> tensor<8xf32>
  %2 = linalg.mul ins(%w, %1 : tensor<8xf32>, tensor<8xf32>) outs(%w : tensor<8xf32>) -> tensor<8xf32>
  return %2 : tensor<8xf32>
}
