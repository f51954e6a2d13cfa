// RUN: %run-passes %s --pass='plan workspace' --workspace | FileCheck %s

// The temporary is marked to become a view of a new argument.
// CHECK: %arg2: memref<16xi8> {pydps.workspace}
// CHECK: %[[VIEW:.*]] = memref.view %arg2
// CHECK: memref.copy %[[VIEW]], %alloc {pydps.place}
!m = memref<4xf32>
func.func @f(%x: f32, %out: !m) {
  %t = memref.alloc() : !m
  linalg.fill ins(%x : f32) outs(%t : !m)
  memref.copy %t, %out : !m to !m
  memref.dealloc %t : !m
  return
}
