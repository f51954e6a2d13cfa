// RUN: pydps check %s

#same = affine_map<(i) -> (i)>
!t = tensor<4xf32>

// The switch's result is read after the tensor that it yields is updated.
func.func @switch_yields_an_outer_tensor(%a: !t, %n: index, %x: f32) -> !t {
  %c0 = arith.constant 0 : index
  %twice = arith.addf %a, %a : !t
  %chosen = scf.index_switch %n -> !t
  case 2 {
    scf.yield %twice : !t
  }
  default {
    scf.yield %twice : !t
  }
  %changed = tensor.insert %x into %twice[%c0] : !t
  %product = arith.mulf %changed, %chosen : !t
  return %product : !t
}

// Each round of the loop must start from the same tensor, though the op is inside a branch.
func.func @region_in_a_loop_of_blocks(%a: !t, %n: index, %flag: i1) -> !t {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = arith.mulf %a, %a : !t
  cf.br ^head(%c0, %a : index, !t)
^head(%i: index, %last: !t):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  %sum = scf.if %flag -> !t {
    %once = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
        ins(%a : !t) outs(%start : !t) {
    ^bb0(%in: f32, %out: f32):
      %added = arith.addf %in, %out : f32
      linalg.yield %added : f32
    } -> !t
    scf.yield %once : !t
  } else {
    scf.yield %a : !t
  }
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next, %sum : index, !t)
^exit:
  return %last : !t
}
