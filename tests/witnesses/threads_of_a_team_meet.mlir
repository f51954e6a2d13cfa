// visible only in the IR
// A neighbour reads the copy between the barriers, before this thread overwrites it.
!one = memref<1xf32, strided<[1], offset: ?>>
func.func @main(%a: memref<4xf32>, %out: memref<4xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %shared = memref.alloca() : memref<5xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %from = memref.subview %a[%tx] [1] [1] : memref<4xf32> to !one
    %to = memref.subview %shared[%tx] [1] [1] : memref<5xf32> to !one
    memref.copy %from, %to : !one to !one
    gpu.barrier
    %next = arith.addi %tx, %c1 : index
    %y = memref.load %shared[%next] : memref<5xf32>
    memref.store %y, %out[%tx] : memref<4xf32>
    gpu.barrier
    linalg.fill ins(%x : f32) outs(%to : !one)
    gpu.terminator
  }
  return
}
