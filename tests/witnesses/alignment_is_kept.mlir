// The store relies on an alignment that an argument need not have.
func.func @main(%x: f32, %target: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() {alignment = 32} : memref<8xf32>
  %lanes = vector.broadcast %x : f32 to vector<8xf32>
  vector.store %lanes, %t[%c0] {alignment = 32} : memref<8xf32>, vector<8xf32>
  memref.copy %t, %target : memref<8xf32> to memref<8xf32>
  return
}
