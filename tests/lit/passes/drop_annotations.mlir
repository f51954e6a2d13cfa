// RUN: %run-passes %s --pass='drop annotations' | FileCheck %s

// The placeholders go, with the sizes that only they used. Tags stay.
// CHECK: @f(%arg0: index, %arg1: memref<?xf32> {pydps.result = 0 : i64}) {
// CHECK-NEXT: return
func.func @f(%n: index, %out: memref<?xf32> {pydps.result = 0, pydps.tmp.new_out_param}) attributes {pydps.tmp.reads_back} {
  %size = arith.addi %n, %n : index
  %holder = builtin.unrealized_conversion_cast %out, %size : memref<?xf32>, index to memref<?xf32> {pydps.tmp.sizes}
  return
}
