"""TensorFlow Lite models beside TensorFlow Lite Micro: their RAM, and a run on a Cortex-M7."""

from __future__ import annotations

import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import product
from math import prod
from pathlib import Path

import numpy as np

import pydps
from benchmarks import firmware
from benchmarks.common import ALL_FLAGS, SCHEDULED, markdown, ratio
from pydps._check.loading import Entry

_INPUTS = 5
_PRINT_ARENA = """
import sys
from tflite_micro.python.tflite_micro.runtime import Interpreter
Interpreter.from_file(sys.argv[1], arena_size=1 << 28).print_allocations()
"""


def _ram_bytes(file: Path, flags: dict[str, bool]) -> int:
    """With no allocation, the arguments are all the RAM: inputs, outputs and the workspace."""
    optimized = pydps.optimize(file, donate="0", require="no-alloc", **flags)
    parameters = Entry(optimized, "main").convention.routine.parameters
    return sum(prod(each.type.shape) * each.type.dtype.itemsize for each in parameters)


def _arena_head_bytes(file: Path) -> int:
    """The head holds the activations. The tail, which is not counted, holds bookkeeping."""
    # Its C++ prints the figure to stderr, so it gets a process of its own.
    command = [sys.executable, "-c", _PRINT_ARENA, file]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    (head,) = re.findall(r"Arena allocation head (\d+) bytes", printed)
    return int(head)


def table(files: Sequence[Path]) -> str:
    has_peer = find_spec("tflite_micro") is not None
    sizes = []
    for file in files:
        ours = [_ram_bytes(file, flags) for flags in (ALL_FLAGS, SCHEDULED)]
        sizes.append([*ours, _arena_head_bytes(file)] if has_peer else ours)
    sizes.append([sum(column) for column in zip(*sizes, strict=True)])
    names = [*(file.stem for file in files), "sum"]
    head = ["RAM, bytes", "unscheduled", "scheduled"]
    rows = [[name, *(f"{size:,}" for size in row)] for name, row in zip(names, sizes, strict=True)]
    if not has_peer:
        note = "TensorFlow Lite Micro is left out: `pip install '.[peers]'` adds it."
        return f"{markdown(head, rows)}\n\n{note}"
    rows = [[*row, ratio(*each[1:])] for row, each in zip(rows, sizes, strict=True)]
    return markdown([*head, "TensorFlow Lite Micro", "scheduled / Micro"], rows)


def micro_results(file: Path, seed: int = 0) -> tuple[np.ndarray, bytes]:
    """A random input for an int8 model, and what TensorFlow Lite Micro makes of it."""
    from tflite_micro.python.tflite_micro.runtime import Interpreter

    peer = Interpreter.from_file(str(file), arena_size=1 << 28)
    shape = peer.get_input_details(0)["shape"]
    given = np.random.default_rng(seed).integers(-128, 128, shape, np.int8)
    peer.set_input(given, 0)
    peer.invoke()
    return given, peer.get_output(0).tobytes()


def on_a_board(files: Sequence[Path], target: str = "cortex-m7") -> str:
    if not firmware.is_installed() or find_spec("tflite_micro") is None:
        return f"The board is left out: {firmware.MISSING}, and `pip install '.[peers]'`."
    rows = []
    for file, flags in product(files, ({}, {**SCHEDULED, "donate": "0"})):
        with tempfile.TemporaryDirectory() as folder:
            compiled = pydps.compile(file, folder, target=target, **flags)
            cases = [micro_results(file, seed) for seed in range(_INPUTS)]
            runs = [firmware.run(compiled, target, [given]) for given, _ in cases]
        same = sum(run.results == [case[1]] for run, case in zip(runs, cases, strict=True))
        (ram,) = compiled.functions.values()
        sizes = (
            ram.inputs + ram.outputs + ram.workspace,
            ram.stack,
            max(run.stack_bytes for run in runs),
            compiled.code_bytes,
            compiled.weight_bytes,
        )
        name = file.stem + (", least memory" if flags else "")
        millions = f"{runs[0].instructions / 1e6:.1f}"
        rows.append([name, *(f"{size:,}" for size in sizes), millions, f"{same} of {_INPUTS}"])
    head = ["buffers", "stack bound", "stack used", "code", "weights", "million instructions"]
    return markdown([f"{target}, bytes", *head, "same as Micro"], rows)
