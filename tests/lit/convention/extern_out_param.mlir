// RUN: pydps-opt %s --extern-out-params -o %t
// RUN: %within-bounds %s %t
// RUN: FileCheck %s --input-file=%t

// On a target where no function may return a buffer, a call to a library kernel must get an out-param too.
// expect: allocs<=0 copies<=0
// flags: --extern-out-params
// CHECK: @vendor_fft(memref<8xf32>, memref<8xf32> {pydps.result = 0 : i64}){{$}}
func.func private @vendor_fft(tensor<8xf32>) -> tensor<8xf32>
func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = func.call @vendor_fft(%x) : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}
