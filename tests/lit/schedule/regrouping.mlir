// torch-mlir's view of a dynamic batch, and its broadcast after that. Tiles pass both, so one
// sample is taken at a time.

// RUN: pydps-opt %s --minimize-memory -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t
// RUN: pydps-opt %s --emit=schedule -o %t.script
// RUN: %mlir-opt %s --transform-preload-library=transform-library-paths=%t.script \
// RUN:   --transform-interpreter -o %t.stock
// RUN: pydps check %s %t.stock

// With a batch of 1 the gather's first index is a constant.
// RUN: pydps-opt %s --minimize-memory --shape 0=1x6x8 | FileCheck %s --check-prefix=FIXED
// RUN: pydps check %s --minimize-memory --shape 0=1x6x8
// FIXED-NOT: {{\?|memref.load}}

// CHECK-NOT: {{memref<\?xi8>|memref.reshape|memref.load}}
// CHECK: scf.for
// CHECK-NOT: {{memref.reshape|memref.load}}
!old = tensor<?x6x8xf32>
!new = tensor<?x4x12xf32>
func.func @main(%x: !old) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %four = arith.constant 4 : i64
  %twelve = arith.constant 12 : i64
  %zero = arith.constant 0.0 : f32
  %batch = tensor.dim %x, %c0 : !old
  %room = tensor.empty(%batch) : !old
  %features = linalg.tanh ins(%x : !old) outs(%room : !old) -> !old
  %given = arith.index_cast %batch : index to i64
  %is_inferred = arith.cmpi slt, %given, %none : i64
  %size = arith.select %is_inferred, %one, %given : i64
  %shape = tensor.from_elements %size, %four, %twelve : tensor<3xi64>
  %heads = tensor.reshape %features(%shape) : (!old, tensor<3xi64>) -> !new
  %again = arith.index_cast %size : i64 to index
  %wide = tensor.empty(%again) : !new
  %same = linalg.generic {indexing_maps = [affine_map<(b, i, j) -> (b, i, j)>],
      iterator_types = ["parallel", "parallel", "parallel"]} outs(%wide : !new) {
  ^bb0(%old: f32):
    %b = linalg.index 0 : index
    %i = linalg.index 1 : index
    %j = linalg.index 2 : index
    %is_one = arith.cmpi eq, %again, %c1 : index
    %sample = arith.select %is_one, %c0, %b : index
    %element = tensor.extract %heads[%sample, %i, %j] : !new
    linalg.yield %element : f32
  } -> !new
  %empty = tensor.empty(%batch) : tensor<?x4xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %r = linalg.reduce { arith.addf } ins(%same : !new) outs(%zeros : tensor<?x4xf32>) dimensions = [2]
  return %r : tensor<?x4xf32>
}
