"""Objects for a Cortex-M, run under QEMU."""

import subprocess
import sysconfig
from pathlib import Path

import numpy as np
import pytest

import pydps
from benchmarks import firmware

from .programs import layers
from .reference import inputs_for
from .test_kernels import elementwise

EXAMPLE = Path(__file__).parents[2] / "examples" / "firmware"
pytestmark = pytest.mark.skipif(not firmware.is_installed(), reason=f"no board: {firmware.MISSING}")


def run_beside_the_reference(program, result, target, inputs):
    run, expected = firmware.run(result, target, inputs), pydps.jit(program, opt_level=0)(*inputs)
    assert 0 < run.stack_bytes <= result.functions["net_main"].stack
    return run.results, expected if isinstance(expected, tuple) else [expected]


@pytest.mark.parametrize(
    ("target", "float_abi"),
    [
        ("cortex-m0plus", None),
        ("cortex-m4", "softfp"),
        ("cortex-m7", None),
        ("cortex-m55", None),
        ("cortex-m55", "soft"),
    ],
)
def test_floats_are_the_hosts_down_to_subnormals(target, float_abi, compiled):
    x, w = inputs_for(layers())
    x[0] *= np.float32(1e-38)
    result = compiled(layers(), target=target, float_abi=float_abi)
    results, expected = run_beside_the_reference(layers(), result, target, [x, w])
    assert 0 < abs(expected[0][0]).min() < np.finfo(np.float32).tiny
    assert results == [each.tobytes() for each in expected]


def test_exact_functions_need_only_what_newlib_has(compiled):
    program = elementwise(
        """%most = arith.maximumf %x, %y : f32
        %least = arith.minimumf %x, %y : f32
        %even = math.roundeven %most : f32
        %z = math.copysign %even, %least : f32""",
        size=6,
    )
    inputs = np.array([[0.0, -0.0, 2.5, -3.5, 1e9, 0.1], [-0.0, 0.0, -7, -4, 3, 7.5]], np.float32)
    for target in ("cortex-m0plus", "cortex-m7"):
        result = compiled(program, target=target)
        results, (expected,) = run_beside_the_reference(program, result, target, list(inputs))
        assert results == [expected.tobytes()]


@pytest.mark.parametrize(
    ("steps", "element", "result"),
    [
        ("%z = arith.divf %x, %y : bf16", "bf16", "bf16"),
        ("%z = arith.divf %x, %y : f16", "f16", "f16"),
        ("%z = arith.fptosi %x : f64 to i64", "f64", "i64"),
    ],
)
def test_the_compilers_runtime_has_what_is_needed(steps, element, result, compiled):
    program = elementwise(steps, element, result, size=64)
    inputs = [each * each.dtype.type(100) for each in inputs_for(program)]
    built = compiled(program, target="cortex-m0plus")
    results, (expected,) = run_beside_the_reference(program, built, "cortex-m0plus", inputs)
    assert results == [expected.tobytes()]


def test_the_stack_bound_allows_for_libm(compiled):
    program = elementwise("%s = math.sin %x : f64\n%z = math.powf %y, %s : f64", "f64", size=2)
    inputs = [np.array([1e200, 0.5]), np.array([1.5, 2.5])]
    result = compiled(program, target="cortex-m0plus")
    (ours,), (expected,) = run_beside_the_reference(program, result, "cortex-m0plus", inputs)
    assert np.allclose(np.frombuffer(ours), expected, rtol=1e-14)


def test_an_index_keeps_its_64_bits(compiled):
    program = elementwise(
        """%index = arith.index_cast %x : i64 to index
        %far = arith.constant 9223372036854775807 : index
        %least = arith.minsi %index, %far : index
        %z = arith.index_cast %least : index to i64""",
        "i64",
        size=2,
    )
    given = np.array([1 << 40, 7])
    assert firmware.run(
        compiled(program, target="cortex-m4"), "cortex-m4", [given] * 2
    ).results == [given.tobytes()]


def test_the_example_runs_with_one_make(tmp_path):
    program = Path(sysconfig.get_path("scripts"), "pydps")
    command = ["make", "-s", "-C", EXAMPLE, f"BUILD={tmp_path}", f"PYDPS={program}"]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True
    )
    assert done.stderr == ""
    assert (
        "rows: horizontal 50, vertical -50\ncolumns: horizontal -50, vertical 50\n" in done.stdout
    )
