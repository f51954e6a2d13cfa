"""May this op move there?"""

from random import Random

import numpy as np
import pytest

from pydps._analysis.model.summaries import Overlap
from pydps._analysis.queries.dependence import chance_of_dependence, hoisting_obstacle
from pydps._analysis.queries.overlap import Overlaps

PRELUDE = """
!m = memref<4xf32>
func.func private @unknown(!m)
func.func @main(%a: !m, %b: !m, %x: f32, %c: i1, %i: index) {
  %t = memref.alloc() : !m
  %u = memref.alloc() : !m
"""


def chance(model, moved, place):
    accesses = [a for s in model.storages for a in s.accesses if a.node is moved and not a.through]
    fill = model.fills.get(moved.address)
    scalars = [fill.value] if fill else []
    return chance_of_dependence(Overlaps(model, False), accesses, scalars, place)


def fill(buffer, value="%x"):
    return f"linalg.fill ins({value} : f32) outs({buffer} : !m)"


@pytest.mark.parametrize(
    ("passed", "moved", "expected"),
    [
        (fill("%t"), fill("%u"), Overlap.NEVER),
        (fill("%t"), fill("%t"), Overlap.MAYBE),
        ("memref.copy %a, %t : !m to !m", "memref.copy %a, %u : !m to !m", Overlap.NEVER),
        ("memref.copy %t, %u : !m to !m", fill("%t"), Overlap.MAYBE),
        (fill("%a"), fill("%b"), Overlap.ASSUMED_NOT),
        ("memref.dealloc %t : !m", "memref.copy %t, %u : !m to !m", Overlap.MAYBE),
        ("call @unknown(%t) : (!m) -> ()", fill("%a"), Overlap.MAYBE),
        ("%y = memref.load %t[%i] : !m", fill("%u", "%y"), Overlap.MAYBE),
        ('cf.assert %c, ""', "memref.store %x, %u[%i] : !m", Overlap.MAYBE),
        ('cf.assert %c, ""', fill("%u"), Overlap.NEVER),
    ],
)
def test_moving_up_past_one_op(passed, moved, expected, model_of):
    model = model_of(f"{PRELUDE}{passed}\n{moved}\nreturn }}")
    *_, first, second, _ = model.nodes.values()
    assert chance(model, second, first) is expected


@pytest.mark.parametrize(
    ("size", "is_free"), [("arith.addi %i, %i : index", True), ("memref.load %n[] : !n", False)]
)
def test_an_allocation_moves_up_if_its_size_can(size, is_free, model_of):
    model = model_of(f"""!n = memref<index>
    func.func @main(%i: index, %n: !n) {{
      %first = arith.constant 0 : index
      %size = {size}
      %t = memref.alloc(%size) : memref<?xf32>
      return }}""")
    first, sized, allocation, _ = model.nodes.values()
    obstacle = hoisting_obstacle(model, model.views[allocation.op.result], first)
    assert obstacle is (None if is_free else sized)


def outcome(copies):
    memory = np.arange(12)
    for source, target in copies:
        memory[target : target + 2] = memory[source : source + 2]
    return memory.tolist()


@pytest.mark.parametrize("seed", range(20))
def test_a_move_that_is_allowed_changes_nothing(seed, model_of):
    random = Random(seed)
    copies = [random.sample(range(0, 12, 2), 2) for _ in range(6)]
    types = {at: f"memref<2xf32, strided<[1], offset: {at}>>" for at in range(0, 12, 2)}
    lines = ["!m = memref<12xf32> func.func @main(%m: !m) {"]
    lines += [f"%v{n} = memref.subview %m[{n}] [2] [1] : !m to {types[n]}" for n in types]
    lines += [f"memref.copy %v{a}, %v{b} : {types[a]} to {types[b]}" for a, b in copies]
    model = model_of("\n".join([*lines, "return }"]))
    nodes, allowed = [copy.node for copy in model.copies], 0
    for old, node in enumerate(nodes):
        for new, place in enumerate(nodes):
            if old != new and chance(model, node, place) is Overlap.NEVER:
                allowed += 1
                moved = [*copies[:new], copies[old], *copies[new:]]
                del moved[old + (new < old)]
                assert outcome(moved) == outcome(copies), (old, new)
    assert 0 < allowed < 30
