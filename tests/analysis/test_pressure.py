"""How many bytes are live here?"""

from random import Random

import pytest

from pydps._analysis.queries.pressure import Pressure, as_written


def fill(name, size):
    return f"linalg.fill ins(%x : i8) outs(%{name} : memref<{size}xi8>)"


def function(*lines):
    return "\n".join(["func.func @main(%x: i8, %n: index) {", *lines, "return }"])


def at_each_fill(model, pressure):
    return [pressure.at(node) for node in model.nodes.values() if node.op.name == "linalg.fill"]


@pytest.mark.parametrize("seed", range(20))
def test_a_buffer_is_live_from_its_first_use_to_its_last(seed, model_of):
    random = Random(seed)
    sizes = [random.randint(1, 100) for _ in range(5)]
    uses = [*range(5), *random.choices(range(5), k=8)]
    random.shuffle(uses)
    allocations = (f"%t{n} = memref.alloc() : memref<{size}xi8>" for n, size in enumerate(sizes))
    model = model_of(function(*allocations, *(fill(f"t{n}", sizes[n]) for n in uses)))
    expected = [
        sum(sizes[n] for n in set(uses[: step + 1]) & set(uses[step:])) for step in range(len(uses))
    ]
    pressure = Pressure(model, model.temporaries())
    assert at_each_fill(model, pressure) == expected
    assert pressure.peak == max(expected)
    assert Pressure(model, model.temporaries(), as_written).peak == sum(sizes)


def test_a_buffer_from_before_a_loop_is_live_in_all_of_it(model_of):
    old = "%old = memref.alloc() : memref<8xi8>", fill("old", 8)
    new = "%new = memref.alloc() : memref<2xi8>", fill("new", 2)
    model = model_of(function(*old, "scf.for %i = %n to %n step %n {", old[1], *new, "}"))
    assert at_each_fill(model, Pressure(model, model.temporaries())) == [8, 8, 10]


def test_a_call_holds_what_its_callee_does(model_of):
    lines = "%t = memref.alloc() : memref<8xi8>", fill("t", 8), "call @f() : () -> ()", fill("t", 8)
    model = model_of("func.func @f() { return }\n" + function(*lines))
    (site,) = model.calls
    pressure = Pressure(model, model.temporaries(), peaks={site.callee: 100})
    assert pressure.at(site.node) == pressure.peak == 108
