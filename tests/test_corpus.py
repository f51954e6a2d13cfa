"""What holds of the real networks on every machine. Times are in the benchmarks."""

import re
from functools import cache
from pathlib import Path

import pytest

import pydps

CORPUS = sorted((Path(__file__).parent.parent / "benchmarks" / "corpus").glob("*.mlir"))
ALL_FLAGS = {"fuse_elementwise": True, "fold_views": True, "workspace": True}
SMALL = ("mlp", "lenet", "dscnn_embedded", "lstm", "resnet18_dynbatch")


@cache
def optimized(path, with_flags):
    return pydps.optimize(path, **(ALL_FLAGS if with_flags else {}))


def test_default_flags_leave_few_copies_and_no_buffer_result():
    outputs = [optimized(path, False) for path in CORPUS]
    assert len(outputs) == 12
    assert not any(
        "memref" in f.signature.partition(") -> (")[2] for o in outputs for f in o.report.functions
    )
    assert sum(len(re.findall(r"(memref|linalg)\.copy", output.ir)) for output in outputs) <= 85
    assert sum(output.report.after.peak_bytes for output in outputs) <= 4827 * 1024


def test_the_workspaces_hold_everything_in_little_memory():
    outputs = [optimized(path, True) for path in CORPUS]
    assert not any(re.search(r"memref\.(de)?alloc", output.ir) for output in outputs)
    total = sum(output.report.after.workspace_bytes for output in outputs)
    assert total <= 2000 * 1024
    assert total <= 1.03 * sum(output.report.after.lower_bound_bytes for output in outputs)


@pytest.mark.parametrize("with_flags", [False, True], ids=["default", "workspace"])
@pytest.mark.parametrize(
    "path", [path for path in CORPUS if path.stem in SMALL], ids=lambda path: path.stem
)
def test_results_are_the_same_and_a_second_run_changes_nothing(path, with_flags):
    output = optimized(path, with_flags).ir
    result = pydps.check(path, output, dim=6)
    assert result, str(result)
    assert pydps.optimize(output, **(ALL_FLAGS if with_flags else {})).ir == output


def test_adam_updates_its_donated_parameters_and_moments_in_place():
    (path,) = (path for path in CORPUS if path.stem == "adam_update")
    # Ten parameters, gradients and moments of each kind go in. Results come in threes.
    donations = [
        f"{first + n}:{3 * n + kind}" for n in range(10) for kind, first in enumerate((0, 20, 30))
    ]
    output = pydps.optimize(path, donate=donations, require="no-copy")
    assert "pydps.result" not in output.ir
    assert output.ir.count("pydps.returned") == 30
    result = pydps.check(path, output.ir, donate=donations)
    assert result, str(result)
