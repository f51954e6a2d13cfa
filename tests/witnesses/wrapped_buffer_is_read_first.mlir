// The store overwrites the buffer that its source is a slice of.
func.func @main(%m: memref<4xf32>) {
  %t = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  %head = tensor.extract_slice %t[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
  %odds = memref.subview %m[1] [2] [2] : memref<4xf32> to memref<2xf32, strided<[2], offset: 1>>
  bufferization.materialize_in_destination %head in writable %odds
    : (tensor<2xf32>, memref<2xf32, strided<[2], offset: 1>>) -> ()
  return
}
