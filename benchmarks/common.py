"""The corpus, the stock pipelines, timing in turn, and tables."""

from __future__ import annotations

import os
import subprocess
import sysconfig
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from pydps._mlir.programs import find_program

HERE = Path(__file__).parent
CORPUS = sorted((HERE / "corpus").glob("*.mlir"))
SCRIPTS = Path(sysconfig.get_path("scripts"))
PYDPS_OPT = str(SCRIPTS / "pydps-opt")
ALL_FLAGS = {"fuse_elementwise": True, "fold_views": True, "workspace": True}
SCHEDULED = {**ALL_FLAGS, "minimize_memory": True}


def output_of(*command: str | Path) -> str:
    environment = {"MLIR_OPT": find_program("mlir-opt"), **os.environ}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=True)
    return done.stdout


def run_stock(pipeline: str, file: Path) -> str:
    return output_of("bash", HERE / "baselines" / "stock", pipeline, file)


stock = cache(run_stock)


def best_times(jobs: Sequence[Callable[[], object]], rounds: int) -> list[float]:
    """The jobs take turns, so that a busy machine slows them all alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for number, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            best[number] = min(best[number], time.perf_counter() - start)
    return best


def markdown(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]

    def line(cells: Sequence[str]) -> str:
        padded = (
            c.rjust(w) if n else c.ljust(w)
            for n, (c, w) in enumerate(zip(cells, widths, strict=True))
        )
        return f"| {' | '.join(padded)} |"

    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    return "\n".join(map(line, [head, rule, *rows]))


def ratio(numerator: float, denominator: float) -> str:
    return f"{numerator / denominator:.2f}" if denominator else "-"


def per_network(head: Sequence[str], rows: Sequence[Sequence[float]], form: str) -> str:
    """One row for each network of the corpus, and their sum."""
    total = [sum(column) for column in zip(*rows, strict=True)]
    names = [*(file.stem for file in CORPUS), "sum"]
    labeled = zip(names, [*rows, total], strict=True)
    return markdown(head, [[name, *(format(x, form) for x in row)] for name, row in labeled])
