// RUN: %run-passes %s --pass='drop unused constants' | FileCheck %s

// CHECK-NOT: @unused
// CHECK: @used : memref<4xf32> = dense<{{.*}}>{{$}}
// CHECK: @public : memref<4xf32> = dense<{{.*}}>{{$}}
memref.global "private" constant @unused : memref<4xf32> = dense<0.0> {pydps.tmp.may_be_unused}
memref.global "private" constant @used : memref<4xf32> = dense<0.0> {pydps.tmp.may_be_unused}
memref.global constant @public : memref<4xf32> = dense<0.0> {pydps.tmp.may_be_unused}
func.func @f() -> memref<4xf32> {
  %g = memref.get_global @used : memref<4xf32>
  return %g : memref<4xf32>
}
