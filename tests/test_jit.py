"""Calling compiled functions on NumPy arrays."""

from __future__ import annotations

from typing import Any

import ml_dtypes
import numpy as np
import pytest

import pydps

D = "memref<?xf32>"
SQUARED_SUM = f"""
func.func @main(%a: {D}, %b: {D}, %out: {D} {{pydps.result = 0}},
                %w: memref<?xi8> {{pydps.workspace}}) {{
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : {D}
  %t = memref.view %w[%c0][%n] : memref<?xi8> to {D}
  linalg.add ins(%a, %b : {D}, {D}) outs(%t : {D})
  linalg.mul ins(%t, %t : {D}, {D}) outs(%out : {D})
  return
}}
func.func @main_result_dims(%a: {D}, %b: {D}) -> index {{
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : {D}
  return %n : index
}}
func.func @main_workspace_size(%a: {D}, %b: {D}) -> index {{
  %n = call @main_result_dims(%a, %b) : ({D}, {D}) -> index
  %c4 = arith.constant 4 : index
  %bytes = arith.muli %n, %c4 : index
  return %bytes : index
}}
"""
STRIDED = "memref<2xf32, strided<[?], offset: ?>>"
ACCUMULATE = f"""
func.func @main(%sum: {STRIDED} {{pydps.returned = [1]}}, %x: {STRIDED}, %n: i8) -> i8 {{
  linalg.add ins(%sum, %x : {STRIDED}, {STRIDED}) outs(%sum : {STRIDED})
  return %n : i8
}}
"""


def floats(*values: float) -> Any:
    return np.array(values, np.float32)


@pytest.fixture(scope="module")
def squared_sum() -> Any:
    return pydps.jit(SQUARED_SUM)


@pytest.fixture(scope="module")
def accumulate() -> Any:
    return pydps.jit(ACCUMULATE, "main")


def test_it_makes_out_params_and_grows_the_workspace(squared_sum: Any) -> None:
    for size in (2, 0, 100_000, 3):
        a = np.arange(size, dtype=np.float32)
        np.testing.assert_array_equal(squared_sum(a, a), (a + a) * (a + a))


def test_it_writes_to_out(squared_sum: Any) -> None:
    out = floats(0, 0)
    assert squared_sum(floats(1, 2), floats(3, 4), out=out) is out
    assert out.tolist() == [16, 36]


@pytest.mark.parametrize(
    ("inputs", "out", "words"),
    [
        ([floats(1)], None, "takes 2 arguments, not 1"),
        ([floats(1), [1.0]], None, "argument 1 of @main must be a NumPy array"),
        ([floats(1), np.ones(1)], None, "dtype float32, not float64"),
        ([floats(1), floats(1)[None]], None, r"shape \[\?\], not \[1, 1\]"),
        ([floats(1, 2), floats(1, 2, 3, 4)[::2]], None, "must be C-contiguous"),
        ([floats(1), np.zeros(5, np.uint8)[1:].view(np.float32)], None, "aligned to 4 bytes"),
        ([floats(1), floats(1)], floats(1, 2), r"must have shape \[1\], not \[2\]"),
        ([floats(1), floats(1)], (floats(1), floats(1)), "out gives 2"),
        ([floats(1), floats(1)], np.frombuffer(bytes(4), np.float32), "read-only"),
    ],
)
def test_it_refuses(squared_sum: Any, inputs: list[Any], out: Any, words: str) -> None:
    with pytest.raises(pydps.Error, match=words):
        squared_sum(*inputs, out=out)


def test_out_must_not_overlap_an_input(squared_sum: Any) -> None:
    memory = floats(1, 2, 3)
    with pytest.raises(pydps.Error, match="must not overlap argument 0"):
        squared_sum(memory[:2], floats(1, 1), out=memory[1:])


def test_strided_arguments_are_updated_in_place(accumulate: Any) -> None:
    memory = floats(1, 10, 2, 20)
    evens = memory[::2]
    count, updated = accumulate(evens, memory[::-2], -5)
    assert (count, updated is evens) == (-5, True)
    assert memory.tolist() == [21, 10, 12, 20]


def test_a_written_argument_must_not_overlap_another(accumulate: Any) -> None:
    both = floats(1, 2)
    with pytest.raises(pydps.Error, match="argument 0 of @main may be written"):
        accumulate(both, both, 0)
    pydps.jit(ACCUMULATE, args_may_alias=True)(both, both, 0)
    assert both.tolist() == [2, 4]


@pytest.mark.parametrize(("count", "words"), [(300, "does not fit i8"), (1.5, "scalar of type i8")])
def test_scalars_are_not_rounded(accumulate: Any, count: float, words: str) -> None:
    with pytest.raises(pydps.Error, match=words):
        accumulate(floats(1, 2), floats(1, 2), count)


def test_returned_allocations_arguments_and_globals_become_arrays() -> None:
    m = "memref<2xf32>"
    function = pydps.jit(f"""
    memref.global constant @table : {m} = dense<[5.0, 6.0]>
    func.func @main(%a: {m}) -> ({m}, {m}, {m}, {m}) {{
      %new = bufferization.clone %a : {m} to {m}
      %table = memref.get_global @table : {m}
      return %new, %new, %a, %table : {m}, {m}, {m}, {m}
    }}""")
    assert [each.tolist() for each in function(floats(1, 2))] == [[1, 2]] * 3 + [[5, 6]]


def test_tensors_bf16_and_i1() -> None:
    values = "tensor<3xbf16>"
    function = pydps.jit(f"""
    func.func @main(%a: {values}, %b: {values}) -> ({values}, tensor<3xi1>) {{
      %sum = arith.addf %a, %b : {values}
      %less = arith.cmpf olt, %a, %b : {values}
      return %sum, %less : {values}, tensor<3xi1>
    }}""")
    a, b = np.array([[1, 5, 2], [3, 4, 2.5]], ml_dtypes.bfloat16)
    total, less = function(a, b)
    assert total.tolist() == [4, 9, 4.5]
    assert less.tolist() == [True, False, True]
    assert a.tolist() == [1, 5, 2]


def test_it_takes_what_optimize_returns() -> None:
    optimized = pydps.optimize("""func.func @main(%a: tensor<2xf32>) -> tensor<2xf32> {
      %sum = arith.addf %a, %a : tensor<2xf32>
      return %sum : tensor<2xf32> }""")
    out = floats(0, 0)
    pydps.jit(optimized)(floats(1, 2), out=out)
    assert out.tolist() == [2, 4]


def test_the_entry_must_be_named_among_several() -> None:
    with pytest.raises(pydps.Error, match="choose from f, g"):
        pydps.jit("func.func @f() { return }\nfunc.func @g() { return }")
