// flags: --fold-views
// The broadcast becomes a view with a stride of 0, so nothing can be computed in it.
!row = memref<4xf32>
!grid = memref<3x4xf32>
func.func @main(%a: !row, %b: !grid, %sum: !grid) {
  %row = memref.alloc() : !row
  linalg.add ins(%a, %a : !row, !row) outs(%row : !row)
  %rows = memref.alloc() : !grid
  linalg.broadcast ins(%row : !row) outs(%rows : !grid) dimensions = [0]
  %t = memref.alloc() : !grid
  linalg.add ins(%rows, %b : !grid, !grid) outs(%t : !grid)
  linalg.add ins(%t, %sum : !grid, !grid) outs(%sum : !grid)
  return
}
