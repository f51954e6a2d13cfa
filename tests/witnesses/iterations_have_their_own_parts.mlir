// flags: --workspace
// Each iteration has a temporary of its own.
func.func @main(%a: memref<4xf32>, %out: memref<4xf32>) {
  scf.forall (%i) in (4) {
    %t = memref.alloc() : memref<4xf32>
    %x = memref.load %a[%i] : memref<4xf32>
    linalg.fill ins(%x : f32) outs(%t : memref<4xf32>)
    %y = memref.load %t[%i] : memref<4xf32>
    memref.store %y, %out[%i] : memref<4xf32>
  }
  return
}
