// The out-param has that alignment only if its tag asks for it.
func.func private @twice(%v: memref<16xf32> {llvm.align = 64 : i64}) attributes {no_inline} {
  linalg.add ins(%v, %v : memref<16xf32>, memref<16xf32>) outs(%v : memref<16xf32>)
  return
}
func.func @main(%a: memref<16xf32>) -> memref<16xf32> {
  %t = memref.alloc() {alignment = 64} : memref<16xf32>
  memref.copy %a, %t : memref<16xf32> to memref<16xf32>
  call @twice(%t) : (memref<16xf32>) -> ()
  return %t : memref<16xf32>
}
