// RUN: %run-passes %s --pass='decide free guards' | FileCheck %s

// An allocation is never at the address of an argument.
// CHECK: %[[T:.*]] = memref.alloc()
// CHECK-NEXT: memref.dealloc %[[T]]
// CHECK-NEXT: return
!m = memref<4xf32>
func.func @f(%a: !m) {
  %t = memref.alloc() : !m
  %own = memref.extract_aligned_pointer_as_index %t : !m -> index
  %other = memref.extract_aligned_pointer_as_index %a : !m -> index
  %differ = arith.cmpi ne, %own, %other : index
  scf.if %differ {
    memref.dealloc %t : !m
  }
  return
}
