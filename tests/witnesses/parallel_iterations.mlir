// visible only in the IR
// Each iteration has a temporary of its own. In the shared scratch buffer they would race.
!row = memref<4xf32>
!window = memref<4xf32, strided<[1], offset: ?>>
func.func @main(%a: memref<2x4xf32>, %sums: memref<2x4xf32>, %b: !row, %scratch: !row) {
  scf.forall (%i) in (2) {
    %row = memref.subview %a[%i, 0] [1, 4] [1, 1] : memref<2x4xf32> to !window
    %sum = memref.subview %sums[%i, 0] [1, 4] [1, 1] : memref<2x4xf32> to !window
    %t = memref.alloc() : !row
    linalg.add ins(%row, %row : !window, !window) outs(%t : !row)
    linalg.add ins(%t, %sum : !row, !window) outs(%sum : !window)
    linalg.add ins(%b, %b : !row, !row) outs(%t : !row)
    memref.copy %t, %scratch : !row to !row
  }
  return
}
