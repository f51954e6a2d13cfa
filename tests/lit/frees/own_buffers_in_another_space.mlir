// RUN: pydps check %s --donate @swap:0:0 --donate @swap:1:1 --donate @second:0:0

// Outside the default memory space, an input's allocation gets no new free. Those that pydps
// adds for itself do.

// One argument is saved while the other takes its place.
func.func @swap(%a: memref<4xf32, 1>, %b: memref<4xf32, 1>) -> (memref<4xf32, 1>, memref<4xf32, 1>) {
  return %b, %a : memref<4xf32, 1>, memref<4xf32, 1>
}

// The caller still needs what it passes, so it donates a copy.
func.func private @second(%a: memref<4xf32, 1>, %b: memref<4xf32, 1>) -> memref<4xf32, 1> {
  return %b : memref<4xf32, 1>
}
func.func @donates_a_copy(%a: memref<4xf32, 1>, %b: memref<4xf32, 1>) -> f32 {
  %c0 = arith.constant 0 : index
  %r = func.call @second(%a, %b) : (memref<4xf32, 1>, memref<4xf32, 1>) -> memref<4xf32, 1>
  %x = memref.load %r[%c0] : memref<4xf32, 1>
  %y = memref.load %a[%c0] : memref<4xf32, 1>
  %sum = arith.addf %x, %y : f32
  return %sum : f32
}

// The out-param has no gaps, and the caller's next call needs them.
!gaps = memref<2xf32, strided<[2]>, 1>
func.func private @make(%x: f32) -> !gaps {
  %all = memref.alloc() : memref<4xf32, 1>
  linalg.fill ins(%x : f32) outs(%all : memref<4xf32, 1>)
  %even = memref.subview %all[0] [2] [2] : memref<4xf32, 1> to !gaps
  return %even : !gaps
}
func.func private @first(%a: !gaps) -> f32 {
  %c0 = arith.constant 0 : index
  %x = memref.load %a[%c0] : !gaps
  return %x : f32
}
func.func @needs_gaps(%x: f32) -> f32 {
  %r = func.call @make(%x) : (f32) -> !gaps
  %y = func.call @first(%r) : (!gaps) -> f32
  memref.dealloc %r : !gaps
  return %y : f32
}
