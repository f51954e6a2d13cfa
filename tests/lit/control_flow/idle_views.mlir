// RUN: pydps check %s
// RUN: pydps-opt %s -o %t
// RUN: pydps-opt %t | diff %t -

!m = memref<4xi32>

// The allocation cannot sink past a view that nothing reads, and goes if nothing else uses it.
func.func @idle_views(%a: !m, %flag: i1, %sum: !m) {
  %t = memref.alloc() : !m
  %unused = memref.alloc() : !m
  scf.if %flag {
    %idle = memref.subview %t[0] [2] [1] : !m to memref<2xi32, strided<[1]>>
    %also_idle = memref.subview %unused[0] [2] [1] : !m to memref<2xi32, strided<[1]>>
    linalg.add ins(%a, %sum : !m, !m) outs(%sum : !m)
  }
  linalg.mul ins(%a, %a : !m, !m) outs(%t : !m)
  linalg.add ins(%t, %sum : !m, !m) outs(%sum : !m)
  return
}
