// RUN: pydps check %s
// RUN: pydps-opt %s -o %t
// RUN: pydps-opt %t | diff %t -

!t = tensor<4xi32>
!m = memref<4xi32>

// The loop's result is written, so it must not be the constant that the body yields.
func.func @loop_yields_a_constant(%a: !t, %n: index, %x: i32) -> !t {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%state = %a) -> !t {
    %constant = arith.constant dense<[1, 2, 3, 4]> : !t
    scf.yield %constant : !t
  }
  %changed = tensor.insert %x into %last[%c0] : !t
  return %changed : !t
}

// The temporary gets its contents in a loop's body, which reverse post-order lists after the exit.
func.func @written_in_an_earlier_loop(%a: !m, %n: index, %x: i32, %first: !m, %second: !m) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : !m
  cf.br ^head(%c0 : index)
^head(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  linalg.mul ins(%a, %a : !m, !m) outs(%t : !m)
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next : index)
^exit:
  %u = memref.alloc() : !m
  %five = arith.constant 5 : i32
  linalg.fill ins(%five : i32) outs(%u : !m)
  linalg.add ins(%u, %first : !m, !m) outs(%first : !m)
  memref.copy %t, %u : !m to !m
  linalg.add ins(%u, %second : !m, !m) outs(%second : !m)
  return
}
