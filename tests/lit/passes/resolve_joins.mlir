// RUN: %run-passes %s --pass='resolve joins' | FileCheck %s

// Both branches copy into one buffer, so nothing is yielded.
// CHECK: %[[SHARED:.*]] = memref.alloc() {{.*}}pydps.tmp.introduced
// CHECK-NEXT: scf.if %arg0 {
// CHECK: memref.copy {{.*}}, %[[SHARED]]
// CHECK: else
// CHECK: memref.copy {{.*}}, %[[SHARED]]
// CHECK: memref.load %[[SHARED]]
!m = memref<4xf32>
func.func @f(%c: i1, %i: index) -> f32 {
  %picked = scf.if %c -> !m {
    %a = memref.alloc() : !m
    scf.yield %a : !m
  } else {
    %b = memref.alloc() : !m
    scf.yield %b : !m
  }
  %x = memref.load %picked[%i] : !m
  return %x : f32
}
