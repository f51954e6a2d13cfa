"""A function's output depends neither on its size nor on other functions."""

import sys
from pathlib import Path

import jinja2
import numpy as np
import pytest

import pydps

GENERATED = Path(__file__).parent.parent / "benchmarks" / "generated"
SHAPES = sorted({path.name.split(".")[0] for path in GENERATED.iterdir()} - {"weights"})


def generated(shape, count):
    template = jinja2.Template((GENERATED / f"{shape}.mlir.j2").read_text(), trim_blocks=True)
    return template.render(count=count)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.long
def test_a_larger_program_keeps_no_more_copies(shape):
    small, large = (pydps.optimize(generated(shape, count)).report for count in (3, 30))
    assert large.after.copies <= small.after.copies
    assert pydps.check(generated(shape, 2), workspace=True)


def test_a_store_to_a_global_survives_many_branches():
    branches = generated("branches", 40).replace("math.exp", "arith.negf")
    program = (
        branches.replace("@main", "private @flip")
        + """
    ml_program.global private mutable @state(dense<1.0> : !t) : !t
    func.func @main(%x: !t, %p: i1) -> !t {
      %old = ml_program.global_load @state : !t
      %new = call @flip(%x, %p) : (!t, i1) -> !t
      ml_program.global_store @state = %new : !t
      return %old : !t
    }"""
    )
    swap = pydps.jit(pydps.optimize(program), "main")
    assert [swap(np.full(16, x, np.float32), True)[0] for x in (5, 7, 9)] == [1, 5, 7]


def test_an_unrelated_function_changes_nothing():
    other = """
    func.func @other(%m: memref<4xf32>) {
      %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
      %r = linalg.exp ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
      bufferization.materialize_in_destination %r in writable %m
        : (tensor<4xf32>, memref<4xf32>) -> ()
      return
    }"""
    program = generated("branches", 30)
    alone = pydps.optimize(program).ir.rstrip().removesuffix("}")
    assert pydps.optimize(program + other).ir.startswith(alone)


@pytest.mark.parametrize("emit", ["memref", "tensor"])
def test_deep_nesting_needs_no_higher_recursion_limit(emit, monkeypatch):
    monkeypatch.delattr(sys, "setrecursionlimit")
    assert "pydps.result" in pydps.optimize(generated("nested_loops", 200), emit=emit).ir
