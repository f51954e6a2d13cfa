"""How long the rewrite itself takes."""

from __future__ import annotations

import compileall
from functools import partial

import pydps
from benchmarks.common import CORPUS, PYDPS_OPT, best_times, output_of, per_network, run_stock


def table() -> str:
    # As installing a wheel does. Python may have been told not to cache bytecode by itself.
    compileall.compile_dir(pydps.__path__[0], quiet=1)
    pydps.optimize(CORPUS[0])
    rows = [
        best_times(
            [
                partial(run_stock, "passes", file),
                partial(pydps.optimize, file),
                partial(output_of, PYDPS_OPT, file),
            ],
            rounds=3,
        )
        for file in CORPUS
    ]
    stock, warm, command = map(sum, zip(*rows, strict=True))
    seconds = per_network(
        ["Seconds", "stock passes", "`pydps.optimize`", "`pydps-opt`"], rows, ".2f"
    )
    ratios = f"Ratios to stock: {warm / stock:.2f} warm, {command / stock:.2f} as a command."
    return f"{seconds}\n\n{ratios}"
