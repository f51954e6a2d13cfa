// MLIR's canonicalizer would skip a truncation, a rounding and a wrapping difference here.

// RUN: pydps script -o %t.library
// RUN: %mlir-opt %s --transform-preload-library=transform-library-paths=%t.library --transform-interpreter -o %t
// RUN: FileCheck %s < %t
// RUN: pydps check %s %t

// CHECK: arith.index_cast {{.*}} : i8 to index
// CHECK: arith.truncf
// CHECK: index.sub
// CHECK: memref.dealloc
func.func @main(%x: tensor<4xi64>, %n: index, %m: index) -> (index, f32, i1) {
  %byte = arith.index_cast %n : index to i8
  %back = arith.index_cast %byte : i8 to index
  %zero = index.constant 0
  %squares = arith.muli %x, %x : tensor<4xi64>
  %long = tensor.extract %squares[%zero] : tensor<4xi64>
  %double = arith.sitofp %long : i64 to f64
  %single = arith.truncf %double : f64 to f32
  %difference = index.sub %n, %m
  %differs = index.cmp ugt(%difference, %zero)
  return %back, %single, %differs : index, f32, i1
}
