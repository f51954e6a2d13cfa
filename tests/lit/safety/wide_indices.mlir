// RUN: pydps-opt %s --workspace -o %t
// RUN: FileCheck %s --input-file=%t

// CHECK: memref<256xi8> {pydps.workspace}
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 128 : i64>} {
func.func @main(%x: index, %o: memref<1xindex>) {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() : memref<16xindex>
  linalg.fill ins(%x : index) outs(%t : memref<16xindex>)
  %y = memref.load %t[%c0] : memref<16xindex>
  memref.store %y, %o[%c0] : memref<1xindex>
  memref.dealloc %t : memref<16xindex>
  return
}}
