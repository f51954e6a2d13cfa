"""How the checker reads workspaces, donation marks and declarations."""

import numpy as np
import pytest

import pydps

D, FAST = "memref<?xf32>", "memref<?xf32, 1>"
DOUBLE = f"""func.func @main(%a: {D}) {{
  linalg.add ins(%a, %a : {D}, {D}) outs(%a : {D})
  return
}}"""


def with_workspaces(sizes):
    return f"""func.func @main(%a: {D}, %w1: memref<?xi8, 1> {{pydps.workspace}},
        %w2: memref<64xi8, 2> {{pydps.workspace}}, %w: memref<?xi8> {{pydps.workspace}}) {{
      %c0 = arith.constant 0 : index
      %c64 = arith.constant 64 : index
      %n = memref.dim %a, %c0 : {D}
      %fast = memref.view %w1[%c64][%n] : memref<?xi8, 1> to {FAST}
      %slow = memref.view %w[%c0][%n] : memref<?xi8> to {D}
      linalg.copy ins(%a : {D}) outs(%fast : {FAST})
      linalg.copy ins(%a : {D}) outs(%slow : {D})
      linalg.add ins(%fast, %slow : {FAST}, {D}) outs(%a : {D})
      return
    }}
    func.func @main_workspace_size(%a: {D}) -> (index, index) {{
      %c0 = arith.constant 0 : index
      %n = memref.dim %a, %c0 : {D}
      %small = affine.apply affine_map<()[n] -> (4 * n)>()[%n]
      %large = affine.apply affine_map<()[n] -> (4 * n + 64)>()[%n]
      return {sizes} : index, index
    }}"""


def test_each_dynamic_workspace_gets_its_size():
    assert pydps.check(DOUBLE, with_workspaces("%large, %small"))
    swapped = pydps.check(DOUBLE, with_workspaces("%small, %large"))
    assert "writes outside the workspace in argument 1" in str(swapped)


def test_jit_holds_and_grows_each_workspace():
    double = pydps.jit(with_workspaces("%large, %small"))
    for size in (3, 5000, 0):
        values = np.ones(size, np.float32)
        double(values)
        assert values.tolist() == [2] * size


def in_parallel(temporary, workspace=""):
    row = "memref<4xf32, strided<[1], offset: ?>>"
    return f"""func.func @main(%a: memref<3x4xf32>{workspace}) {{
      scf.forall (%i) in (3) {{
        %r = memref.subview %a[%i, 0] [1, 4] [1, 1] : memref<3x4xf32> to {row}
        {temporary} memref<4xf32>
        linalg.abs ins(%r : {row}) outs(%t : memref<4xf32>)
        linalg.add ins(%t, %r : memref<4xf32>, {row}) outs(%r : {row})
      }}
      return
    }}"""


@pytest.mark.parametrize(("step", "verdict"), [(16, "same"), (12, "differs"), (0, "differs")])
def test_parallel_iterations_need_their_own_parts_of_the_workspace(step, verdict):
    part = f"""%at = affine.apply affine_map<(i) -> ({step} * i)>(%i)
      %t = memref.view %w[%at][] : memref<48xi8> to"""
    after = in_parallel(part, ", %w: memref<48xi8> {pydps.workspace}")
    result = pydps.check(in_parallel("%t = memref.alloca() :"), after)
    assert result.verdict == verdict
    assert ("two iterations" in str(result)) == (verdict == "differs")


T, M = "tensor<4xf32>", "memref<4xf32>"


@pytest.mark.parametrize(
    "after",
    [
        f"""func.func private @kernel({M}) -> {M}
        func.func @main(%x: {M}) -> {M} {{
          %y = func.call @kernel(%x) : ({M}) -> {M}
          return %y : {M} }}""",
        f"""func.func private @kernel({M}, {M} {{pydps.result = 0}})
        func.func @main(%x: {M}, %y: {M} {{pydps.result = 0}}) {{
          func.call @kernel(%x, %y) : ({M}, {M}) -> ()
          return }}""",
    ],
)
def test_a_call_to_a_declaration_cannot_be_checked(after):
    before = f"""func.func private @kernel({T}) -> {T}
    func.func @main(%x: {T}) -> {T} {{
      %y = func.call @kernel(%x) : ({T}) -> {T}
      return %y : {T} }}"""
    result = pydps.check(before, after)
    assert result.verdict == "unchecked"
    assert "the external function @kernel is not defined" in str(result)
    with pytest.raises(pydps.Error, match="@kernel is not defined"):
        pydps.jit(after)


def doubling(mark, result):
    return f"""func.func @main(%a: {T} {{{mark}}}) -> {result} {{
      %c0 = arith.constant 0 : index
      %sum = arith.addf %a, %a : {T}
      %first = tensor.extract %sum[%c0] : {T}
      return {"%sum" if result == T else "%first"} : {result} }}"""


IN_PLACE = f"linalg.add ins(%a, %a : {M}, {M}) outs(%a : {M})"
AS_RESULT = f"func.func @main(%a: {M} {{pydps.returned = [0]}}) {{ {IN_PLACE} return }}"
AS_SCRATCH = f"""func.func @main(%a: {M} {{bufferization.writable = true}}) -> f32 {{
  {IN_PLACE}
  %first = affine.load %a[0] : {M}
  return %first : f32
}}"""


@pytest.mark.parametrize(
    ("mark", "result", "after"),
    [
        ("tf.aliasing_output = 0 : i32", T, AS_RESULT),
        ("jax.buffer_donor = true", T, AS_RESULT),
        ("jax.buffer_donor = true", "f32", AS_SCRATCH),
    ],
)
def test_a_marked_argument_may_be_overwritten_only_with_the_flag(mark, result, after):
    assert pydps.check(doubling(mark, result), after, donate="marked")
    assert pydps.check(doubling(mark, result), donate="marked")
    assert "argument 0 is overwritten" in str(pydps.check(doubling(mark, result), after))


@pytest.mark.parametrize("mark", ["", "jax.buffer_donor = false"])
def test_the_flag_gives_up_no_other_argument(mark):
    result = pydps.check(doubling(mark, T), AS_RESULT, donate="marked")
    assert "argument 0 is overwritten" in str(result)


def test_a_marked_buffer_that_holds_no_result_keeps_its_contents():
    before = f"func.func @main(%a: {M} {{jax.buffer_donor = true}}) {{ {IN_PLACE} return }}"
    assert pydps.check(before, before.replace(IN_PLACE, ""), donate="marked").verdict == "differs"
