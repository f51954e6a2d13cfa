// RUN: %guarded
// RUN: pydps check %s %t.guarded
// RUN: %drop-guard no_caller_sets_the_strides
// RUN: %unguarded
// RUN: not pydps check %s %t.unguarded | FileCheck %s
// CHECK: @main: differs

!m = memref<4xf32>
!any = memref<4xf32, strided<[?]>>

// The caller passes a view whose elements are all the same one.
func.func private @double(%x: f32, %out: !any) {
  %t = memref.alloc() : !m
  linalg.fill ins(%x : f32) outs(%t : !m)
  linalg.add ins(%t, %t : !m, !m) outs(%t : !m)
  memref.copy %t, %out : !m to !any
  memref.dealloc %t : !m
  return
}
func.func @main(%x: f32, %a: !m) {
  %repeated = memref.subview %a[0] [4] [0] : !m to memref<4xf32, strided<[0]>>
  %hidden = memref.cast %repeated : memref<4xf32, strided<[0]>> to !any
  call @double(%x, %hidden) : (f32, !any) -> ()
  return
}
