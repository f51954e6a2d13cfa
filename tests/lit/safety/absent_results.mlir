// RUN: pydps-opt %s -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: pydps check %s %t

// A result that may be no buffer cannot be copied out, so it is still returned.

// CHECK-LABEL: func.func private @maybe(
// CHECK-SAME: -> memref<4xf32>
// >>> reads_if_ok(False, 2.0), reads_if_ok(True, 3.0)
// (2.0, 3.0)
func.func private @maybe(%ok: i1, %x: f32) -> memref<4xf32> {
  %r = scf.if %ok -> memref<4xf32> {
    %t = memref.alloc() : memref<4xf32>
    linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
    scf.yield %t : memref<4xf32>
  } else {
    %p = ub.poison : memref<4xf32>
    scf.yield %p : memref<4xf32>
  }
  return %r : memref<4xf32>
}
func.func @reads_if_ok(%ok: i1, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %r = call @maybe(%ok, %x) : (i1, f32) -> memref<4xf32>
  %y = scf.if %ok -> f32 {
    %v = memref.load %r[%c0] : memref<4xf32>
    scf.yield %v : f32
  } else {
    scf.yield %x : f32
  }
  return %y : f32
}

// CHECK-LABEL: func.func private @try(
// CHECK-SAME: -> memref<4xf32>
func.func private @release(%b: memref<4xf32>) {
  memref.dealloc %b : memref<4xf32>
  return
}
func.func private @try(%ok: i1, %x: f32) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  scf.if %ok {
    linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  } else {
    func.call @release(%t) : (memref<4xf32>) -> ()
  }
  return %t : memref<4xf32>
}
func.func @frees_if_ok(%ok: i1, %x: f32, %o: memref<4xf32>) {
  %r = call @try(%ok, %x) : (i1, f32) -> memref<4xf32>
  scf.if %ok {
    memref.copy %r, %o : memref<4xf32> to memref<4xf32>
    memref.dealloc %r : memref<4xf32>
  }
  return
}

// The module finds the buffer again by its address.
// CHECK-LABEL: func.func @make(
// CHECK-SAME: -> memref<4xf32>
llvm.mlir.global internal @kept() : i64
func.func @make(%x: f32) -> memref<4xf32> {
  %t = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
  %p = memref.extract_aligned_pointer_as_index %t : memref<4xf32> -> index
  %i = arith.index_cast %p : index to i64
  %g = llvm.mlir.addressof @kept : !llvm.ptr
  llvm.store %i, %g : i64, !llvm.ptr
  return %t : memref<4xf32>
}
func.func private @peek() -> f32 {
  %g = llvm.mlir.addressof @kept : !llvm.ptr
  %p = llvm.load %g : !llvm.ptr -> !llvm.ptr
  %v = llvm.load %p : !llvm.ptr -> f32
  return %v : f32
}
