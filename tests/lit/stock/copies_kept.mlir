// RUN: pydps script -o %t.library
// RUN: %mlir-opt %s --split-input-file \
// RUN:   --transform-preload-library=transform-library-paths=%t.library --transform-interpreter \
// RUN:   | FileCheck %s --implicit-check-not=pydps. --implicit-check-not=extract_strided_metadata

// More ways to trip the guards of copy_guards/. Each copy is needed.

!m = memref<4xf32>

// The argument is read before the temporary's first access, but again in the next iteration.
// CHECK-LABEL: func.func @read_earlier_in_the_loop(
// CHECK: memref.copy
func.func @read_earlier_in_the_loop(%out: !m) {
  %t = memref.alloca() : !m
  affine.for %i = 0 to 4 {
    %x = affine.load %out[3 - %i] : !m
    affine.store %x, %t[%i] : !m
  }
  memref.copy %t, %out : !m to !m
  return
}

// CHECK-LABEL: func.func @assert_in_between(
// CHECK: memref.copy
func.func @assert_in_between(%x: f32, %out: !m, %fits: i1) {
  %t = memref.alloca() : !m
  linalg.fill ins(%x : f32) outs(%t : !m)
  cf.assert %fits, "the argument has room"
  memref.copy %t, %out : !m to !m
  return
}

// The sum is carried from one visit of the block to the next, and the argument changes in between.
// CHECK-LABEL: func.func @loop_of_blocks(
// CHECK: memref.copy
func.func @loop_of_blocks(%a: !m, %out: !m, %again: memref<i1>) {
  %t = memref.alloca() : !m
  cf.br ^loop
^loop:
  linalg.add ins(%t, %a : !m, !m) outs(%t : !m)
  memref.copy %t, %out : !m to !m
  linalg.mul ins(%a, %a : !m, !m) outs(%out : !m)
  %flag = memref.load %again[] : memref<i1>
  cf.cond_br %flag, ^loop, ^exit
^exit:
  return
}

// CHECK-LABEL: func.func @temporary_is_stored(
// CHECK: memref.copy
func.func @temporary_is_stored(%x: f32, %out: !m, %slot: memref<!m>) {
  %t = memref.alloc() : !m
  memref.store %t, %slot[] : memref<!m>
  linalg.fill ins(%x : f32) outs(%t : !m)
  memref.copy %t, %out : !m to !m
  return
}

// CHECK-LABEL: func.func @input_is_loaded(
// CHECK: memref.copy
func.func @input_is_loaded(%x: f32, %out: !m, %slot: memref<!m>) {
  %maybe_out = memref.load %slot[] : memref<!m>
  %t = memref.alloca() : !m
  linalg.fill ins(%x : f32) outs(%t : !m)
  linalg.add ins(%t, %maybe_out : !m, !m) outs(%t : !m)
  memref.copy %t, %out : !m to !m
  return
}

// CHECK-LABEL: func.func @input_is_an_element(
// CHECK: memref.copy
func.func @input_is_an_element(%out: !m, %slots: memref<4x!m>) {
  %c0 = arith.constant 0 : index
  %t = memref.alloca() : !m
  linalg.map ins(%slots : memref<4x!m>) outs(%t : !m) (%maybe_out: !m, %old: f32) {
    %x = memref.load %maybe_out[%c0] : !m
    linalg.yield %x : f32
  }
  memref.copy %t, %out : !m to !m
  return
}

// The alias is made after the copy, and the loop carries it back.
// CHECK-LABEL: func.func @alias_comes_back(
// CHECK: memref.copy
func.func @alias_comes_back(%x: f32, %a: memref<?xf32>, %out: !m) {
  %last = affine.for %i = 0 to 2 iter_args(%input = %a) -> memref<?xf32> {
    %t = memref.alloca() : !m
    linalg.fill ins(%x : f32) outs(%t : !m)
    linalg.add ins(%t, %input : !m, memref<?xf32>) outs(%t : !m)
    memref.copy %t, %out : !m to !m
    %next = memref.cast %out : !m to memref<?xf32>
    affine.yield %next : memref<?xf32>
  }
  return
}

// CHECK-LABEL: func.func @other_memory_space(
// CHECK: memref.copy
func.func @other_memory_space(%x: f32, %out: !m) {
  %t = memref.alloca() : memref<4xf32, 1>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32, 1>)
  memref.copy %t, %out : memref<4xf32, 1> to !m
  return
}

!tiled = memref<4xf32, affine_map<(i) -> (i floordiv 2, i mod 2)>>

// CHECK-LABEL: func.func @layout_without_strides(
// CHECK: memref.copy
func.func @layout_without_strides(%x: f32, %out: !tiled) {
  %t = memref.alloca() : !m
  linalg.fill ins(%x : f32) outs(%t : !m)
  memref.copy %t, %out : !m to !tiled
  return
}

// -----

!m = memref<2x2xf32>

// The doubtful call is not in a func.func, and it is two calls away.
// CHECK-LABEL: func.func private @flip(
// CHECK: memref.copy
func.func private @flip(%from: !m, %to: !m) {
  %t = memref.alloca() : !m
  linalg.transpose ins(%from : !m) outs(%t : !m) permutation = [1, 0]
  memref.copy %t, %to : !m to !m
  return
}
func.func private @forward(%a: memref<?x?xf32>, %b: memref<?x?xf32>) {
  %from = memref.cast %a : memref<?x?xf32> to !m
  %to = memref.cast %b : memref<?x?xf32> to !m
  call @flip(%from, %to) : (!m, !m) -> ()
  return
}
async.func @task(%a: memref<?x?xf32>) -> !async.token {
  func.call @forward(%a, %a) : (memref<?x?xf32>, memref<?x?xf32>) -> ()
  return
}
