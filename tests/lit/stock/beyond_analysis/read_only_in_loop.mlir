// RUN: pydps script -o %t.library
// RUN: %mlir-opt %s -o %t.after \
// RUN:   --transform-preload-library=transform-library-paths=%t.library --transform-interpreter
// RUN: pydps check %s %t.after

// One-Shot's analysis takes the loop's result for writable, though it may be %m.
func.func @main(%a: tensor<4xf32>, %m: memref<4xf32>, %n: index, %x: f32) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %e = math.exp %a : tensor<4xf32>
  %s = scf.for %i = %c0 to %n step %c1 iter_args(%t = %e) -> tensor<4xf32> {
    %k = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
    scf.yield %k : tensor<4xf32>
  }
  %r = tensor.insert %x into %s[%c0] : tensor<4xf32>
  return %r : tensor<4xf32>
}
