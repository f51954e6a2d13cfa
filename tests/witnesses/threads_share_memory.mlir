// visible only in the IR
// Another thread reads the copy after the barrier.
func.func @main(%a: memref<64xf32>, %o: memref<64xf32>) {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %s = memref.alloc() : memref<65xf32, #gpu.address_space<workgroup>>
    %from = memref.subview %a[%tx] [1] [1] : memref<64xf32> to memref<1xf32, strided<[1], offset: ?>>
    %to = memref.subview %s[%tx] [1] [1] : memref<65xf32, #gpu.address_space<workgroup>> to memref<1xf32, strided<[1], offset: ?>, #gpu.address_space<workgroup>>
    memref.copy %from, %to : memref<1xf32, strided<[1], offset: ?>> to memref<1xf32, strided<[1], offset: ?>, #gpu.address_space<workgroup>>
    gpu.barrier
    %next = arith.addi %tx, %c1 : index
    %x = memref.load %s[%next] : memref<65xf32, #gpu.address_space<workgroup>>
    memref.store %x, %o[%tx] : memref<64xf32>
    gpu.terminator
  }
  return
}
