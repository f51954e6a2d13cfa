"""Copies left, and the memory that a run asks for."""

from __future__ import annotations

import re
from functools import cache

import pydps
from benchmarks.common import ALL_FLAGS, CORPUS, HERE, output_of, per_network, stock
from pydps._mlir.programs import find_program

from .measure import memory_use

_STOCK = ("passes", "expert", "generic")
_TILE = HERE / "baselines" / "tile.mlir"


def _copies(ir: str) -> int:
    return len(re.findall(r"\b(?:memref\.copy|linalg\.copy|bufferization\.clone)\b", ir))


@cache
def _kibibytes(ir: str) -> float:
    """Measured by running it, with a `malloc` that keeps count."""
    use = memory_use(ir)
    return (use.peak_heap_bytes + use.workspace_bytes) / 1024


def copies_and_heap() -> str:
    outputs = [
        [*(stock(name, file) for name in _STOCK), pydps.optimize(file).ir] for file in CORPUS
    ]
    head = [*(f"stock {name}" for name in _STOCK), "pydps"]
    copies = per_network(["Copies", *head], [list(map(_copies, row)) for row in outputs], ",")
    heaps = [list(map(_kibibytes, row)) for row in outputs]
    return f"{copies}\n\n{per_network(['Peak heap, KiB', *head], heaps, ',.0f')}"


def workspace() -> str:
    flags = {
        "`--workspace`": {"workspace": True},
        "+ fusion": {"workspace": True, "fuse_elementwise": True},
        "+ views": {"workspace": True, "fold_views": True},
        "+ both": ALL_FLAGS,
    }
    rows = []
    for file in CORPUS:
        totals = [
            pydps.optimize(file, require="no-alloc", **each).report.after for each in flags.values()
        ]
        sizes = [*(each.workspace_bytes for each in totals), totals[-1].lower_bound_bytes]
        rows.append([_kibibytes(stock("fused", file)), *(size / 1024 for size in sizes)])
    return per_network(["KiB", "stock fused", *flags, "lower bound"], rows, ",.1f")


def tiled() -> str:
    rows = []
    for file in CORPUS:
        tiling = (
            f"--transform-preload-library=transform-library-paths={_TILE}",
            "--transform-interpreter",
        )
        program = output_of(find_program("mlir-opt"), file, *tiling, "--canonicalize", "--cse")
        plain, after = (
            pydps.optimize(each, workspace=True).report.after for each in (file, program)
        )
        rows.append([plain.copies, after.copies, plain.workspace_bytes, after.workspace_bytes])
    return per_network(["", "copies", "tiled", "workspace, bytes", "tiled"], rows, ",")
