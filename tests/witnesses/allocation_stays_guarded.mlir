// visible only in the IR
// Only a small buffer may go on the stack.
func.func @main(%n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %limit = arith.constant 16 : index
  %one = arith.constant 1.0 : f32
  %t = memref.alloc(%n) : memref<?xf32>
  linalg.fill ins(%one : f32) outs(%t : memref<?xf32>)
  linalg.add ins(%t, %t : memref<?xf32>, memref<?xf32>) outs(%t : memref<?xf32>)
  %x = memref.load %t[%c0] : memref<?xf32>
  %small = arith.cmpi sle, %n, %limit : index
  %r = scf.if %small -> f32 {
    %s = memref.alloca(%n) {alignment = 64} : memref<?xf32>
    memref.copy %t, %s : memref<?xf32> to memref<?xf32>
    %y = memref.load %s[%c0] {alignment = 64} : memref<?xf32>
    scf.yield %y : f32
  } else {
    scf.yield %x : f32
  }
  memref.dealloc %t : memref<?xf32>
  return %r : f32
}
