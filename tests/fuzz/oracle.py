"""Compares a compiled program on tensors with the values that the generator worked out."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

import pydps

from .meaning import DTYPES, call
from .writer import INDEX_ARGUMENT, Module, Shape


@dataclass(frozen=True)
class Oracle:
    module: Module
    # Of the arguments of `@main` that follow the scalars.
    tensors: list[Shape]
    buffers: list[Shape]

    def disagreement(self, text: str) -> str | None:
        """Call it once for each pair of flags. The globals carry over."""
        compiled, state = pydps.jit(text, "main", opt_level=0), dict(self.module.state)
        random = np.random.default_rng(0)
        for flags in product([False, True], repeat=2):
            shapes = [(), *self.tensors, *self.buffers]
            values = [random.uniform(-4, 4, s).astype(DTYPES[self.module.element]) for s in shapes]
            outcomes = []
            for run in (
                lambda a: call(self.module.functions["@main"], state, a),
                lambda a: compiled(*a),
            ):
                arguments = [INDEX_ARGUMENT, *flags, values[0][()], *map(np.copy, values[1:])]
                outcomes.append([*run(arguments), *arguments[len(arguments) - len(self.buffers) :]])
            for number, (expected, actual) in enumerate(zip(*outcomes, strict=True)):
                if not _are_equal(np.asarray(expected), np.asarray(actual)):
                    return f"output {number} for {flags}: NumPy gives {expected}, not {actual}"
        return None


def _are_equal(expected: Any, actual: Any) -> bool:
    return expected.dtype == actual.dtype and np.array_equal(expected, actual, equal_nan=True)
