// RUN: pydps script -o %t.library
// RUN: %mlir-opt %s -o %t.after \
// RUN:   --transform-preload-library=transform-library-paths=%t.library --transform-interpreter
// RUN: pydps check %s %t.after

// One-Shot's analysis takes the body of an affine.for to run once.
func.func @main(%a: tensor<4xf32>, %o: memref<3xf32>) {
  %c0 = arith.constant 0 : index
  %e = math.exp %a : tensor<4xf32>
  affine.for %i = 0 to 3 {
    %x = tensor.extract %e[%c0] : tensor<4xf32>
    %y = arith.addf %x, %x : f32
    %u = tensor.insert %y into %e[%c0] : tensor<4xf32>
    %z = tensor.extract %u[%c0] : tensor<4xf32>
    affine.store %z, %o[%i] : memref<3xf32>
  }
  return
}
