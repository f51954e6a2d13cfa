"""How fast compiled objects run on this machine, on one thread, beside the peers."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean

import numpy as np

import pydps
from benchmarks import iree
from benchmarks.c_function import CFunction
from benchmarks.common import ALL_FLAGS, CORPUS, HERE, SCHEDULED, best_times, markdown, per_network
from pydps._check.inputs import Inputs
from pydps._check.loading import Entry

from .measure import timed_call

_NETWORKS = ("mlp", "lenet", "dscnn_embedded", "lstm", "resnet18")
_ROUNDS = 200


def inputs_for(program: object) -> list[np.ndarray]:
    types = [each.type for each in Entry(program, "main").convention.inputs]
    return Inputs(types, {}, seed=0, dim=1).make(0, "positive vectors")


def compiled_call(file: Path, inputs: Sequence[np.ndarray], **flags: object) -> Callable[[], None]:
    with tempfile.TemporaryDirectory() as folder:
        return CFunction(pydps.compile(file, folder, **flags)).bind(*inputs)[0]


def _table(
    head: list[str], names: Sequence[str], rows: list[list[float]], ratios: list[list[float]]
) -> str:
    cells = [
        [name, *(f"{seconds * 1e6:,.0f}" for seconds in row), *(f"{each:.2f}" for each in shares)]
        for name, row, shares in zip(names, rows, ratios, strict=True)
    ]
    means = [f"{geometric_mean(column):.2f}" for column in zip(*ratios, strict=True)]
    return markdown(head, [*cells, ["geometric mean", *[""] * len(rows[0]), *means]])


def beside_iree() -> str:
    if not iree.is_installed() or find_spec("iree.runtime") is None:
        return "The comparison with IREE is left out: `pip install '.[peers]'` adds it."
    rows = []
    for name in _NETWORKS:
        file = HERE / "corpus" / f"{name}.mlir"
        inputs = inputs_for(file)
        plain = timed_call(pydps.optimize(file, **ALL_FLAGS).ir)
        rows.append(
            best_times([plain, compiled_call(file, inputs), iree.timed_call(file, inputs)], _ROUNDS)
        )
    head = ["Run time, µs", "plain loops", "compiled", "IREE", "plain / IREE", "compiled / IREE"]
    return _table(head, _NETWORKS, rows, [[a / peer, b / peer] for a, b, peer in rows])


def beside_micro(files: Sequence[Path]) -> str:
    if find_spec("tflite_micro") is None:
        return "TensorFlow Lite Micro is left out: `pip install '.[peers]'` adds it."
    from tflite_micro.python.tflite_micro.runtime import Interpreter

    rows = []
    for file in files:
        peer = Interpreter.from_file(str(file), arena_size=1 << 28)
        shape = peer.get_input_details(0)["shape"]
        given = np.random.default_rng(0).integers(-128, 128, shape, np.int8)
        peer.set_input(given, 0)
        calls = [compiled_call(file, [given], **flags) for flags in ({}, SCHEDULED)]
        rows.append(best_times([*calls, peer.invoke], _ROUNDS))
    head = [
        "Run time, µs",
        "compiled",
        "least memory",
        "Micro",
        "Micro / compiled",
        "Micro / least",
    ]
    names = [file.stem for file in files]
    return _table(head, names, rows, [[peer / a, peer / b] for a, b, peer in rows])


def compile_times() -> str:
    rows = []
    for file in CORPUS:
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            pydps.compile(file, folder)
            rows.append([time.perf_counter() - start])
    return per_network(["`pydps.compile`", "seconds"], rows, ".1f")
