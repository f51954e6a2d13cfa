// RUN: pydps check %s

!m = memref<4xf32>

func.func private @maybe_twice(%a: !m, %flag: i1) -> (!m, !m) {
  %first = memref.alloc() : !m
  linalg.add ins(%a, %a : !m, !m) outs(%first : !m)
  %chosen = scf.if %flag -> !m {
    scf.yield %first : !m
  } else {
    %second = memref.alloc() : !m
    linalg.mul ins(%a, %a : !m, !m) outs(%second : !m)
    scf.yield %second : !m
  }
  memref.copy %chosen, %a : !m to !m
  return %chosen, %first : !m, !m
}

// The two results may be one buffer, so the join cannot make a copy.
func.func @writes_one_result(%a: !m, %flag: i1, %x: f32, %seen: !m) {
  %chosen, %first = call @maybe_twice(%a, %flag) : (!m, i1) -> (!m, !m)
  linalg.fill ins(%x : f32) outs(%first : !m)
  linalg.add ins(%chosen, %chosen : !m, !m) outs(%seen : !m)
  return
}

func.func private @argument_or_new(%a: !m, %flag: i1) -> !m {
  %chosen = scf.if %flag -> !m {
    scf.yield %a : !m
  } else {
    %new = memref.alloc() : !m
    linalg.mul ins(%a, %a : !m, !m) outs(%new : !m)
    scf.yield %new : !m
  }
  return %chosen : !m
}

// The result is copied out, and must then be freed if it is the callee's allocation.
func.func @returns_a_calls_reference(%a: !m, %flag: i1) -> !m {
  %result = call @argument_or_new(%a, %flag) : (!m, i1) -> !m
  linalg.add ins(%result, %result : !m, !m) outs(%result : !m)
  return %result : !m
}
