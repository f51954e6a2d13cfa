// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// The out-param may be any caller's buffer.
// CHECK-LABEL: func.func private @aligned_result(
// CHECK-NOT: llvm.align
func.func private @aligned_result(%a: memref<16xf32>) -> (memref<16xf32> {llvm.align = 64 : i64}) {
  %t = memref.alloc() {alignment = 64} : memref<16xf32>
  linalg.exp ins(%a : memref<16xf32>) outs(%t : memref<16xf32>)
  return %t : memref<16xf32>
}
func.func @unaligned_target(%a: memref<16xf32>, %o: memref<16xf32>) {
  %r = call @aligned_result(%a) : (memref<16xf32>) -> memref<16xf32>
  memref.copy %r, %o : memref<16xf32> to memref<16xf32>
  memref.dealloc %r : memref<16xf32>
  return
}

// It writes its out-param now.
// CHECK-LABEL: func.func @twice(
// CHECK-NOT: llvm.readnone
// CHECK-SAME: passthrough = ["noinline", "nounwind", "willreturn"]
// >>> calls_twice()
// 3.0
func.func @twice(%x: tensor<4xf32>) -> tensor<4xf32> attributes {llvm.readnone, passthrough = ["noinline", "nounwind", "willreturn"]} {
  %r = arith.addf %x, %x : tensor<4xf32>
  return %r : tensor<4xf32>
}
func.func @calls_twice() -> f32 {
  %c0 = arith.constant 0 : index
  %x = arith.constant dense<[1.5, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %r = call @twice(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %y = tensor.extract %r[%c0] : tensor<4xf32>
  return %y : f32
}

// CHECK-LABEL: func.func @result_is_dropped(
// CHECK-NOT: llvm.returned
func.func @result_is_dropped(%a: memref<4xf32> {llvm.returned}, %x: f32) -> memref<4xf32> {
  linalg.fill ins(%x : f32) outs(%a : memref<4xf32>)
  return %a : memref<4xf32>
}

// These two now read back what they compute in %o.
// CHECK-LABEL: func.func @only_wrote(
// CHECK-NOT: memory_effects
func.func @only_wrote(%x: f32, %o: memref<4xf32>) attributes {memory_effects = #llvm.memory_effects<other = none, argMem = write, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>} {
  %t = memref.alloca() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  linalg.add ins(%t, %t : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %o : memref<4xf32> to memref<4xf32>
  return
}

// CHECK-LABEL: func.func @argument_was_only_written(
// CHECK-NOT: llvm.writeonly
func.func @argument_was_only_written(%a: memref<4xf32>, %o: memref<4xf32> {llvm.writeonly}) {
  %z = arith.constant 1.0 : f32
  %t = memref.alloc() : memref<4xf32>
  linalg.fill ins(%z : f32) outs(%t : memref<4xf32>)
  linalg.add ins(%a, %t : memref<4xf32>, memref<4xf32>) outs(%t : memref<4xf32>)
  memref.copy %t, %o : memref<4xf32> to memref<4xf32>
  memref.dealloc %t : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @now_copied(
// CHECK-NOT: llvm.readnone
func.func @now_copied(%a: memref<4xf32> {llvm.readnone}) -> memref<2x2xf32> {
  %v = memref.expand_shape %a [[0, 1]] output_shape [2, 2] : memref<4xf32> into memref<2x2xf32>
  return %v : memref<2x2xf32>
}

// CHECK-LABEL: func.func @was_a_window(
// CHECK-NOT: llvm.dereferenceable
func.func @was_a_window(%x: f32) -> (memref<4xf32> {llvm.dereferenceable = 32 : i64}) {
  %t = memref.alloc() : memref<8xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<8xf32>)
  %v = memref.reinterpret_cast %t to offset: [0], sizes: [4], strides: [1] : memref<8xf32> to memref<4xf32>
  return %v : memref<4xf32>
}
