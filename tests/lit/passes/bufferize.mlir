// RUN: %run-passes %s --pass='bufferize' | FileCheck %s

// The write gets a fresh buffer, and so does the result.
// CHECK: -> (memref<4xf32> {pydps.tmp.was_tensor})
// CHECK: %[[FRESH:.*]] = memref.alloc() {{.*}}pydps.tmp.needs_free
// CHECK-NEXT: memref.copy %arg0, %[[FRESH]] {pydps.tmp.starts_write}
// CHECK-NEXT: memref.store %arg1, %[[FRESH]]
// CHECK: memref.copy %[[FRESH]], {{.*}} {pydps.tmp.introduced}
!t = tensor<4xf32>
func.func @f(%a: !t, %x: f32, %i: index) -> !t attributes {pydps.tmp.gets_buffers} {
  %changed = tensor.insert %x into %a[%i] : !t
  return %changed : !t
}
