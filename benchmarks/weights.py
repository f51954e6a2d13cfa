"""A file that is nearly all weights, beside mlir-opt reading and printing it."""

from __future__ import annotations

import os
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.common import PYDPS_OPT, markdown
from benchmarks.scaling import generated
from pydps._mlir.programs import find_program


def _seconds_and_mebibytes(*command: str | Path) -> tuple[float, float]:
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status:
        raise RuntimeError(f"{command[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def table() -> str:
    with tempfile.TemporaryDirectory() as directory:
        file, output = Path(directory, "weights.mlir"), Path(directory, "out.mlir")
        with file.open("w") as stream:
            stream.writelines(generated("weights", count=50, elements=1_250_000))
        programs = find_program("mlir-opt"), PYDPS_OPT
        runs = [[_seconds_and_mebibytes(p, file, "-o", output) for p in programs] for _ in range(2)]
        head = f"{file.stat().st_size / 1e6:.0f} MB of text"
    rows = []
    for number, label in enumerate(("seconds", "peak resident MiB")):
        stock, ours = (min(run[side][number] for run in runs) for side in (0, 1))
        rows.append([label, f"{stock:,.1f}", f"{ours:,.1f}", f"{ours / stock:.2f}"])
    return markdown([head, "mlir-opt", "`pydps-opt`", "ratio"], rows)
