"""What a schedule costs at run time. Both sides get the same lowering, at JIT level 2."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import geometric_mean

import pydps
from benchmarks.common import ALL_FLAGS, CORPUS, HERE, SCHEDULED, best_times, markdown

from .measure import timed_call

_ROUNDS = 50
_BUDGETS_IN_KIB = (384, 256, 128, 64, 48, 32, 24, 16)


def _run_times(programs: Sequence[pydps.Optimized]) -> list[float]:
    return best_times([timed_call(program.ir) for program in programs], _ROUNDS)


def table() -> str:
    rows, ratios = [], []
    for file in CORPUS:
        plain, scheduled = _run_times([pydps.optimize(file, **f) for f in (ALL_FLAGS, SCHEDULED)])
        ratios.append(scheduled / plain)
        microseconds = (f"{seconds * 1e6:,.0f}" for seconds in (plain, scheduled))
        rows.append([file.stem, *microseconds, f"{ratios[-1]:.2f}"])
    mean = ["geometric mean", "", "", f"{geometric_mean(ratios):.2f}"]
    return markdown(["Run time, µs", "unscheduled", "scheduled", "ratio"], [*rows, mean])


def curve() -> str:
    """Ever smaller budgets for one network, down to the first that is not met."""
    file = HERE / "corpus" / "mobilenet_v2.mlir"
    programs, refusal = {"no schedule": pydps.optimize(file, **ALL_FLAGS)}, ""
    for budget in (f"{size}KiB" for size in _BUDGETS_IN_KIB):
        label = f"`--memory-budget {budget}`"
        try:
            programs[label] = pydps.optimize(file, memory_budget=budget, **ALL_FLAGS)
        except pydps.Error as error:
            _, is_over_budget, rest = str(error).partition("no schedule fits")
            if not is_over_budget:
                raise
            refusal = f"\n\nWith {label}, no schedule fits{rest.splitlines()[0]}."
            break
    programs["`--minimize-memory`"] = pydps.optimize(file, **SCHEDULED)
    times = _run_times(list(programs.values()))
    rows = []
    for (label, program), seconds in zip(programs.items(), times, strict=True):
        size, schedule = program.report.after.workspace_bytes, program.report.schedule
        extra = schedule.extra_arithmetic if schedule else 0
        rows.append([label, f"{size / 1024:,.1f}", f"{extra:.1%}", f"{seconds / times[0]:.2f}"])
    return markdown([file.stem, "workspace, KiB", "extra arithmetic", "run time"], rows) + refusal
