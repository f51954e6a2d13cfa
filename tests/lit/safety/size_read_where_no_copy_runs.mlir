// RUN: pydps check %s

// The copy would prove that %t is as big as %out, but it never runs, and the size of %t is read.
!m = memref<?xf32>

// >>> by_a_constant_axis(1.0, [0, 0])
// 3
func.func @by_a_constant_axis(%x: f32, %out: !m) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %out, %c0 : !m
  %more = arith.addi %n, %c1 : index
  %t = memref.alloc(%more) : !m
  scf.for %i = %more to %n step %c1 {
    linalg.fill ins(%x : f32) outs(%t : !m)
    memref.copy %t, %out : !m to !m
  }
  %size = memref.dim %t, %c0 : !m
  memref.dealloc %t : !m
  return %size : index
}

// >>> by_a_computed_axis(1.0, [0, 0])
// 3
func.func @by_a_computed_axis(%x: f32, %out: !m) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %out, %c0 : !m
  %more = arith.addi %n, %c1 : index
  %t = memref.alloc(%more) : !m
  scf.for %i = %more to %n step %c1 {
    linalg.fill ins(%x : f32) outs(%t : !m)
    memref.copy %t, %out : !m to !m
  }
  %axis = arith.divui %n, %more : index
  %size = memref.dim %t, %axis : !m
  memref.dealloc %t : !m
  return %size : index
}

func.func private @size_of(%buffer: !m) -> index {
  %c0 = arith.constant 0 : index
  %size = memref.dim %buffer, %c0 : !m
  return %size : index
}

// >>> by_a_callee(1.0, [0, 0])
// 3
func.func @by_a_callee(%x: f32, %out: !m) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %out, %c0 : !m
  %more = arith.addi %n, %c1 : index
  %t = memref.alloc(%more) : !m
  scf.for %i = %more to %n step %c1 {
    linalg.fill ins(%x : f32) outs(%t : !m)
    memref.copy %t, %out : !m to !m
  }
  %size = func.call @size_of(%t) : (!m) -> index
  memref.dealloc %t : !m
  return %size : index
}
