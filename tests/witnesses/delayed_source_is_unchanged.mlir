// flags: --workspace
// The broadcast cannot wait for its reader, since its source changes in between.
!row = memref<4xf32>
!grid = memref<3x4xf32>
func.func @main(%a: !row, %sum: !grid) {
  %rows = memref.alloc() : !grid
  linalg.broadcast ins(%a : !row) outs(%rows : !grid) dimensions = [0]
  linalg.add ins(%a, %a : !row, !row) outs(%a : !row)
  linalg.add ins(%rows, %sum : !grid, !grid) outs(%sum : !grid)
  return
}
