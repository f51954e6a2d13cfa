// RUN: %run-passes %s --pass='add late out-params' | FileCheck %s

// A function that has an out-param already is converted no further.
// CHECK: @converted(%arg0: memref<4xf32> {pydps.result = 0 : i64}) -> memref<4xf32>
// CHECK: @other(%arg0: memref<4xf32> {pydps.result = 0
!m = memref<4xf32>
func.func @converted(%out: !m {pydps.result = 0}) -> !m {
  %t = memref.alloc() : !m
  return %t : !m
}
func.func @other() -> !m {
  %t = memref.alloc() : !m
  return %t : !m
}
