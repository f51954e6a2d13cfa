// RUN: %run-passes %s --pass='respell temporaries' | FileCheck %s

// A clone is an allocation and a copy.
// CHECK: %[[T:.*]] = memref.alloc()
// CHECK-NEXT: memref.copy %arg0, %[[T]]
// CHECK-NEXT: return %[[T]]
!m = memref<4xf32>
func.func @f(%a: !m) -> !m {
  %clone = bufferization.clone %a : !m to !m
  return %clone : !m
}
