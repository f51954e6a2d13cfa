"""What holds of the real networks on every machine. Times are in the benchmarks."""

import re
from functools import cache
from pathlib import Path

import pytest

import pydps

CORPUS = sorted((Path(__file__).parent.parent / "benchmarks" / "corpus").glob("*.mlir"))
ALL_FLAGS = {"fuse_elementwise": True, "fold_views": True, "workspace": True}
# With default flags: copies, allocations and peak bytes. With all three: copies, workspace bytes.
FIGURES = {
    "adam_update": (0, 30, 192_000, 0, 0),
    "bert": (0, 409, 118_784, 0, 53_888),
    "dscnn_embedded": (1, 21, 40_192, 1, 40_192),
    "gpt2": (0, 325, 139_264, 0, 61_952),
    "lenet": (1, 11, 200_320, 1, 94_096),
    "llama_decode": (65, 507, 262_656, 65, 71_808),
    "lstm": (2, 169, 155_648, 2, 86_016),
    "mlp": (0, 7, 819_200, 0, 24_576),
    "mobilenet_v1_tosa": (1, 100, 307_328, 1, 227_392),
    "mobilenet_v2": (1, 107, 571_584, 1, 571_584),
    "resnet18": (1, 45, 284_848, 1, 284_848),
    "resnet18_dynbatch": (1, 48, 531_136, 1, 531_136),
}
SMALL = ("mlp", "lenet", "dscnn_embedded", "lstm", "resnet18_dynbatch")


@cache
def optimized(path, with_flags):
    return pydps.optimize(path, **(ALL_FLAGS if with_flags else {}))


def copies_in(output):
    return len(re.findall(r"(memref|linalg)\.copy", output.ir))


@pytest.mark.parametrize("path", CORPUS, ids=lambda path: path.stem)
def test_copies_allocations_and_memory(path):
    plain, planned = optimized(path, False), optimized(path, True)
    workspace = planned.report.after.workspace_bytes
    default = copies_in(plain), plain.ir.count("memref.alloc"), plain.report.after.peak_bytes
    assert (*default, copies_in(planned), workspace) == FIGURES[path.stem]
    assert planned.report.after.lower_bound_bytes == workspace
    assert not re.search(r"memref\.(de)?alloc", planned.ir)
    assert not any("memref" in f.signature.partition(") -> (")[2] for f in plain.report.functions)


def test_no_network_is_missing():
    assert [path.stem for path in CORPUS] == list(FIGURES)


@pytest.mark.parametrize("with_flags", [False, True], ids=["default", "workspace"])
@pytest.mark.parametrize(
    "path", [path for path in CORPUS if path.stem in SMALL], ids=lambda path: path.stem
)
@pytest.mark.long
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
