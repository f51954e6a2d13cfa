// Each tile overlaps the one before it, and reads what that one left.
!tile = memref<2xf32, strided<[1], offset: ?>>
func.func @main(%a: memref<4xf32>, %out: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %all = memref.alloc() : memref<5xf32>
  scf.for %i = %c0 to %c4 step %c1 {
    %tile = memref.subview %all[%i] [2] [1] : memref<5xf32> to !tile
    %x = memref.load %a[%i] : memref<4xf32>
    %is_later = arith.cmpi ugt, %i, %c0 : index
    scf.if %is_later {
      %before = memref.load %tile[%c0] : !tile
      memref.store %before, %out[%i] : memref<4xf32>
    }
    memref.store %x, %tile[%c1] : !tile
  }
  return
}
