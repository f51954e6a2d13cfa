"""The RAM of TensorFlow Lite models, with input and output, beside TensorFlow Lite Micro's."""

from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from math import prod
from pathlib import Path

import pydps
from benchmarks.common import ALL_FLAGS, SCHEDULED, SCRIPTS, markdown, output_of, ratio
from pydps._check.loading import Entry

_CONVERTER = SCRIPTS / "tosa-converter-for-tflite"
_PRINT_ARENA = """
import sys
from tflite_micro.python.tflite_micro.runtime import Interpreter
Interpreter.from_file(sys.argv[1], arena_size=1 << 28).print_allocations()
"""


def _batch_of_one(tosa: str) -> list[str]:
    inputs = Entry(tosa, "main").convention.inputs
    return [
        f"{number}={'x'.join(map(str, [1, *each.type.shape[1:]]))}"
        for number, each in enumerate(inputs)
        if each.type.shape and each.type.shape[0] is None
    ]


def _ram_bytes(tosa: str, flags: dict[str, bool]) -> int:
    """With no allocation, the arguments are all the RAM: inputs, outputs and the workspace."""
    optimized = pydps.optimize(
        tosa, shape=_batch_of_one(tosa), donate="0", require="no-alloc", **flags
    )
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
    if not _CONVERTER.exists():
        return f"The .tflite models need {_CONVERTER.name}: `pip install '.[peers]'` adds it."
    has_peer = find_spec("tflite_micro") is not None
    sizes = []
    for file in files:
        tosa = output_of(_CONVERTER, file, "--text")
        ours = [_ram_bytes(tosa, flags) for flags in (ALL_FLAGS, SCHEDULED)]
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
