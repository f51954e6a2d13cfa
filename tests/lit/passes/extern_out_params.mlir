// RUN: %run-passes %s --extern-out-params --pass='extern out-params' | FileCheck %s

// CHECK: @make(memref<4xf32> {pydps.result = 0 : i64}){{$}}
func.func private @make() -> memref<4xf32>
