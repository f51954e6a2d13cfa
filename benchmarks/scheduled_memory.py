"""The workspace without and with a schedule, what the schedule costs, and IREE beside it."""

from __future__ import annotations

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pydps
from benchmarks import iree
from benchmarks.common import ALL_FLAGS, CORPUS, HERE, SCHEDULED, markdown, ratio

_HEAD = (
    "Workspace, KiB",
    "unscheduled",
    "scheduled",
    "times less",
    "extra arithmetic",
    "seconds",
    "of that, scheduling",
)


class _Figures(NamedTuple):
    unscheduled_bytes: int
    scheduled_bytes: int
    seconds: float
    scheduling_seconds: float
    extra_arithmetic: float | None = None

    def cells(self) -> list[str]:
        return [
            _kibibytes(self.unscheduled_bytes),
            _kibibytes(self.scheduled_bytes),
            ratio(self.unscheduled_bytes, self.scheduled_bytes),
            "" if self.extra_arithmetic is None else f"{self.extra_arithmetic:.1%}",
            f"{self.seconds:.1f}",
            f"{self.scheduling_seconds:.1f}",
        ]


def _kibibytes(size: int) -> str:
    return f"{size / 1024:,.1f}"


def _timed_report(file: Path, flags: dict[str, bool]) -> tuple[pydps.Report, float]:
    start = time.perf_counter()
    report = pydps.optimize(file, require="no-alloc", **flags).report
    return report, time.perf_counter() - start


def _measure(file: Path) -> _Figures:
    plain, plain_seconds = _timed_report(file, ALL_FLAGS)
    scheduled, seconds = _timed_report(file, SCHEDULED)
    return _Figures(
        plain.after.workspace_bytes,
        scheduled.after.workspace_bytes,
        seconds,
        seconds - plain_seconds,
        scheduled.schedule.extra_arithmetic,
    )


def _beside_iree(files: Sequence[Path], figures: Sequence[_Figures]) -> list[list[str]]:
    """Two cells for each network, and two for the sum of those that IREE has a figure for."""
    pairs = [
        (each.scheduled_bytes, iree.least_transient_bytes(file))
        for file, each in zip(files, figures, strict=True)
    ]
    known = [(ours, theirs) for ours, theirs in pairs if theirs is not None]
    total = sum(ours for ours, _ in known), sum(theirs for _, theirs in known)
    return [
        ["-", "-"] if theirs is None else [_kibibytes(theirs), ratio(ours, theirs)]
        for ours, theirs in [*pairs, total]
    ]


def table(files: Sequence[Path] = CORPUS) -> str:
    # The first call in a process loads MLIR and compiles the patterns.
    pydps.optimize(HERE / "corpus" / "mlp.mlir", **SCHEDULED)
    figures = [_measure(file) for file in files]
    *additive, _ = zip(*figures, strict=True)
    total = _Figures(*map(sum, additive))
    names = [*(file.stem for file in files), "sum"]
    rows = [[name, *each.cells()] for name, each in zip(names, [*figures, total], strict=True)]
    if not iree.is_installed():
        return f"{markdown(_HEAD, rows)}\n\nIREE is left out: `pip install '.[peers]'` adds it."
    rows = [row + cells for row, cells in zip(rows, _beside_iree(files, figures), strict=True)]
    note = (
        "IREE has no figure for a dynamic network, or one that it does not compile. "
        "The last two sums leave those out."
    )
    return f"{markdown([*_HEAD, 'IREE', 'scheduled / IREE'], rows)}\n\n{note}"
