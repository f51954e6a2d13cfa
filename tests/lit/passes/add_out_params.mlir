// RUN: %run-passes %s --pass='add out-params' | FileCheck %s

// The result is copied to a new argument, whose size is annotated and has a function.
// CHECK: @f(%arg0: index, %arg1: memref<?xf32> {pydps.result = 0 : i64, pydps.tmp.new_out_param})
// CHECK-NEXT: unrealized_conversion_cast %arg1, %arg0 {{.*}} {pydps.tmp.sizes}
// CHECK: memref.copy %alloc, %arg1 {pydps.tmp.introduced}
// CHECK: @f_result_dims(%arg0: index) -> index
func.func @f(%n: index) -> memref<?xf32> {
  %t = memref.alloc(%n) : memref<?xf32>
  return %t : memref<?xf32>
}
