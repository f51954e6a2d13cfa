"""How fast the rewritten networks run. Each side gets the same lowering, at JIT level 2."""

from __future__ import annotations

from collections.abc import Callable
from statistics import geometric_mean

import pydps
from benchmarks.common import ALL_FLAGS, HERE, best_times, markdown, stock

from .measure import timed_call

_NETWORKS = ("mlp", "lenet", "adam_update", "dscnn_embedded", "lstm")
_FLAGS = {
    "default": {},
    "`--workspace`": {"workspace": True},
    "+ fusion": {"workspace": True, "fuse_elementwise": True},
    "+ views": {"workspace": True, "fold_views": True},
    "+ both": ALL_FLAGS,
}


def table() -> str:
    speedups, times = [], []
    for name in _NETWORKS:
        file = HERE / "corpus" / f"{name}.mlir"
        outputs = [stock("passes", file), stock("fused", file)]
        outputs += [pydps.optimize(file, **flags).ir for flags in _FLAGS.values()]
        calls: list[Callable[[], None]] = [timed_call(output) for output in outputs]
        base, *others = best_times(calls, rounds=200)
        times.append(base)
        speedups.append([base / seconds for seconds in others])
    rows = [
        [name, f"{base * 1e6:,.0f}", *(f"{ratio:.2f}" for ratio in row)]
        for name, base, row in zip(_NETWORKS, times, speedups, strict=True)
    ]
    means = (f"{geometric_mean(column):.2f}" for column in zip(*speedups, strict=True))
    head = ["Times as fast", "stock passes, µs", "stock fused", *_FLAGS]
    return markdown(head, [*rows, ["geometric mean", "", *means]])
