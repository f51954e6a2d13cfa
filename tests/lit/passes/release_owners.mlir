// RUN: %run-passes %s --pass='release owners' | FileCheck %s

// The join frees what it receives, and is then like one that the user wrote.
// CHECK: %[[PICKED:.*]] = scf.if
// CHECK: unrealized_conversion_cast %[[PICKED]] {{.*}} {pydps.tmp.reference}
// CHECK: memref.load
// CHECK-NEXT: memref.dealloc %[[PICKED]]
func.func @f(%c: i1, %m: index, %n: index) -> f32 {
  %picked = scf.if %c -> memref<?xf32> {
    %a = memref.alloc(%m) : memref<?xf32>
    scf.yield %a : memref<?xf32>
  } else {
    %b = memref.alloc(%n) : memref<?xf32>
    scf.yield %b : memref<?xf32>
  }
  %holder = builtin.unrealized_conversion_cast %picked : memref<?xf32> to memref<?xf32> {pydps.tmp.owner}
  %x = memref.load %picked[%m] : memref<?xf32>
  return %x : f32
}
