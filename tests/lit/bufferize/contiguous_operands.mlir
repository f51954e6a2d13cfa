// RUN: pydps-opt %s -o %t
// RUN: pydps check %s %t

// These ops count elements in memory, so a slice's view cannot stand for its tensor.

// >>> gather_from_slice(np.arange(16, dtype=np.float32).reshape(4, 4))
// [5.0, 6.0, 9.0, 10.0]
func.func @gather_from_slice(%a: tensor<4x4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %i = arith.constant dense<[0, 1, 2, 3]> : vector<4xi32>
  %m = arith.constant dense<true> : vector<4xi1>
  %p = arith.constant dense<0.0> : vector<4xf32>
  %b = tensor.extract_slice %a[1, 1] [2, 2] [1, 1] : tensor<4x4xf32> to tensor<2x2xf32>
  %g = vector.gather %b[%c0, %c0] [%i], %m, %p : tensor<2x2xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %r = vector.transfer_write %g, %e[%c0] : vector<4xf32>, tensor<4xf32>
  return %r : tensor<4xf32>
}

// >>> reshape_of_unranked_slice(np.arange(16, dtype=np.float32).reshape(4, 4))
// [[2.0, 6.0], [10.0, 14.0]]
func.func @reshape_of_unranked_slice(%a: tensor<4x4xf32>) -> tensor<2x2xf32> {
  %t = tensor.extract_slice %a[0, 2] [4, 1] [1, 1] : tensor<4x4xf32> to tensor<4xf32>
  %u = tensor.cast %t : tensor<4xf32> to tensor<*xf32>
  %shape = arith.constant dense<2> : tensor<2xindex>
  %r = tensor.reshape %u(%shape) : (tensor<*xf32>, tensor<2xindex>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// >>> gather_from_strided_slice([0, 1, 2, 3, 4, 5, 6, 7], 0.0, 0)
// [6.0, 2.0, 0.0, 4.0]
func.func @gather_from_strided_slice(%a: tensor<8xf32>, %x: f32, %n: index) -> (tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %i = arith.constant dense<[3,1,0,2]> : vector<4xi32>
  %m = vector.create_mask %c4 : vector<4xi1>
  %p = vector.broadcast %x : f32 to vector<4xf32>
  %b = tensor.extract_slice %a[0][4][2] : tensor<8xf32> to tensor<4xf32>
  %g = vector.gather %b[%c0][%i], %m, %p : tensor<4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %s = vector.transfer_write %g, %e[%c0] : vector<4xf32>, tensor<4xf32>
  return %s : tensor<4xf32>
}
