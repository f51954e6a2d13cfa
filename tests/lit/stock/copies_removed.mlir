// RUN: pydps script -o %t.library
// RUN: %mlir-opt %s -o %t.after \
// RUN:   --transform-preload-library=transform-library-paths=%t.library --transform-interpreter
// RUN: FileCheck %s --input-file=%t.after --implicit-check-not=.copy --implicit-check-not=memref.alloc \
// RUN:   --implicit-check-not=memref.dealloc --implicit-check-not=memref.cast --implicit-check-not=pydps.
// RUN: pydps check %s %t.after

!m = memref<2x3xf32>
!dynamic = memref<?x3xf32>
!any = memref<2x3xf32, strided<[?, ?], offset: ?>>
!padded = memref<2x3xf32, strided<[8, 2], offset: 1>>

// CHECK-LABEL: func.func @on_the_stack(
// CHECK-NEXT: linalg.fill {{.*}} outs(%arg1 :
func.func @on_the_stack(%x: i8, %out: memref<i8>) {
  %t = memref.alloca() : memref<i8>
  linalg.fill ins(%x : i8) outs(%t : memref<i8>)
  linalg.copy ins(%t : memref<i8>) outs(%out : memref<i8>)
  return
}

// CHECK-LABEL: func.func @sized_by_the_argument(
// CHECK-NEXT: linalg.fill {{.*}} outs(%arg1 :
func.func @sized_by_the_argument(%x: f32, %out: !dynamic) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %out, %c0 : !dynamic
  %t = memref.alloc(%n) : !dynamic
  linalg.fill ins(%x : f32) outs(%t : !dynamic)
  memref.copy %t, %out : !dynamic to !dynamic
  memref.dealloc %t : !dynamic
  return
}

// CHECK-LABEL: func.func @through_casts(
// CHECK-NEXT: linalg.fill {{.*}} outs(%arg1 :
func.func @through_casts(%x: f32, %out: !m) {
  %t = memref.alloc() : !m
  %unranked = memref.cast %t : !m to memref<*xf32>
  %source = memref.cast %unranked : memref<*xf32> to !dynamic
  linalg.fill ins(%x : f32) outs(%source : !dynamic)
  %target = memref.cast %out : !m to !any
  memref.copy %source, %target : !dynamic to !any
  memref.dealloc %t : !m
  return
}

// CHECK-LABEL: func.func @other_layouts(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
// CHECK-NEXT: linalg.mul {{.*}} outs(%arg2 :
// CHECK-NEXT: return
func.func @other_layouts(%a: !m, %any: !any, %padded: !padded) {
  %t = memref.alloc() : !m
  %u = memref.alloc() : !m
  linalg.add ins(%a, %a : !m, !m) outs(%t : !m)
  linalg.mul ins(%t, %a : !m, !m) outs(%u : !m)
  memref.copy %u, %padded : !m to !padded
  memref.copy %t, %any : !m to !any
  memref.dealloc %t : !m
  memref.dealloc %u : !m
  return
}

// CHECK-LABEL: func.func @written_through_a_view(
// CHECK-NEXT: memref.collapse_shape %arg1
func.func @written_through_a_view(%a: memref<6xf32>, %out: !m) {
  %t = memref.alloc() : !m
  %flat = memref.collapse_shape %t [[0, 1]] : !m into memref<6xf32>
  linalg.add ins(%a, %a : memref<6xf32>, memref<6xf32>) outs(%flat : memref<6xf32>)
  memref.copy %t, %out : !m to !m
  memref.dealloc %t : !m
  return
}

// CHECK-LABEL: func.func @chain(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
// CHECK-NEXT: linalg.mul {{.*}} outs(%arg1 :
func.func @chain(%a: !m, %out: !m) {
  %t = memref.alloc() : !m
  linalg.add ins(%a, %a : !m, !m) outs(%t : !m)
  %u = memref.alloca() : !m
  linalg.copy ins(%t : !m) outs(%u : !m)
  memref.dealloc %t : !m
  linalg.mul ins(%u, %a : !m, !m) outs(%u : !m)
  linalg.copy ins(%u : !m) outs(%out : !m)
  return
}

// CHECK-LABEL: func.func @in_regions(
// CHECK: linalg.add {{.*}} outs(%arg1 :
// CHECK: linalg.add {{.*}} outs(%arg2 :
func.func @in_regions(%a: !m, %first: !m, %second: !m, %flag: i1) {
  scf.if %flag {
    %t = memref.alloc() : !m
    linalg.add ins(%a, %first : !m, !m) outs(%first : !m)
    linalg.mul ins(%a, %a : !m, !m) outs(%t : !m)
    memref.copy %t, %first : !m to !m
    memref.dealloc %t : !m
  }
  %hoisted = memref.alloc() : !m
  affine.for %i = 0 to 3 {
    linalg.add ins(%a, %a : !m, !m) outs(%hoisted : !m)
    memref.copy %hoisted, %second : !m to !m
    linalg.mul ins(%second, %hoisted : !m, !m) outs(%a : !m)
  }
  memref.dealloc %hoisted : !m
  return
}

// CHECK-LABEL: func.func @after_an_early_exit(
// CHECK: linalg.add {{.*}} outs(%arg1 :
func.func @after_an_early_exit(%a: !m, %out: !m, %flag: i1) {
  cf.cond_br %flag, ^exit, ^work
^exit:
  return
^work:
  %t = memref.alloca() : !m
  linalg.add ins(%a, %a : !m, !m) outs(%t : !m)
  memref.copy %t, %out : !m to !m
  return
}

// CHECK-LABEL: func.func private @callee(
// CHECK-NEXT: linalg.add {{.*}} outs(%arg1 :
func.func private @callee(%a: memref<5xi32>, %out: memref<5xi32>) {
  %t = memref.alloca() : memref<5xi32>
  linalg.add ins(%a, %a : memref<5xi32>, memref<5xi32>) outs(%t : memref<5xi32>)
  memref.copy %t, %out : memref<5xi32> to memref<5xi32>
  return
}

// CHECK-LABEL: func.func @passed_on_later(
// CHECK-NEXT: linalg.mul {{.*}} outs(%arg1 :
func.func @passed_on_later(%a: memref<5xi32>, %out: memref<5xi32>) {
  %t = memref.alloca() : memref<5xi32>
  linalg.mul ins(%a, %a : memref<5xi32>, memref<5xi32>) outs(%t : memref<5xi32>)
  memref.copy %t, %out : memref<5xi32> to memref<5xi32>
  call @callee(%out, %a) : (memref<5xi32>, memref<5xi32>) -> ()
  return
}
