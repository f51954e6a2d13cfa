// RUN: %run-passes %s --pass='late user patterns' --pdll-late %S/Inputs/add_to_mul.pdll | FileCheck %s

// The user's patterns are applied.
// CHECK: arith.mulf
func.func @f(%x: f32) -> f32 {
  %sum = arith.addf %x, %x : f32
  return %sum : f32
}
