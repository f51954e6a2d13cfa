// RUN: pydps script -o %t.library
// RUN: %mlir-opt %s -o %t.after \
// RUN:   --transform-preload-library=transform-library-paths=%t.library --transform-interpreter
// RUN: pydps check %s %t.after

// One-Shot's analysis would give all iterations one buffer.
func.func @main(%a: tensor<8x4xf32>, %o: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %e = tensor.empty() : tensor<4xf32>
  scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
    %row = tensor.extract_slice %a[%i, 0] [1, 4] [1, 1] : tensor<8x4xf32> to tensor<4xf32>
    %d = linalg.exp ins(%row : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
    %x = tensor.extract %d[%c1] : tensor<4xf32>
    memref.store %x, %o[%i] : memref<8xf32>
    scf.reduce
  }
  return
}
