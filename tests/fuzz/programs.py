"""Draws a program and the options to rewrite it with."""

from __future__ import annotations

import shlex
from dataclasses import dataclass, field
from random import Random
from typing import Any

from pydps._options import PATTERNS

from .functions import FunctionWriter, Shared
from .oracle import Oracle
from .tensor_functions import TensorFunctionWriter
from .writer import DYNAMIC_SIZE, INDEX_ARGUMENT, SCALAR_PARAMETERS, Module, Shape, Writer

FAMILIES = ("buffers", "control", "tensors")

# Few shapes, which nest and reshape into each other, so that most buffers could replace most.
_SHAPE_SETS: list[list[Shape]] = [
    [(4,), (4,), (8,)],
    [(4, 4), (4, 4), (4,)],
    [(2, 2), (4,), (2, 4), (8,)],
    [(4, 4), (2, 4), (4, 2), (2, 2)],
    [(6,), (6,), (3,), (2, 3)],
    [(6, 2), (2, 2), (2,), (6,)],
    [(3, 3), (3, 3), (3,)],
]
_SWITCHES = {
    "workspace": 30,
    "fold_views": 30,
    "fuse_elementwise": 30,
    "identity_layouts": 15,
    "args_may_alias": 15,
}


@dataclass(frozen=True)
class Program:
    text: str
    options: dict[str, Any]
    oracle: Oracle | None = None
    # For `pydps.check`.
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def flags(self) -> str:
        words = []
        for name, value in self.options.items():
            flag = "--" + name.replace("_", "-")
            words.append(flag if value is True else f"{flag}={','.join(value)}")
        return shlex.join(words)

    def __str__(self) -> str:
        return f"// flags: {self.flags}\n{self.text}"


def generate(random: Random, family: str) -> Program:
    module = Module(random, random.choice(["f32", "f32", "f32", "f64", "i32"]))
    draw = Writer(module)
    options: dict[str, Any] = {
        name: True for name, percent in _SWITCHES.items() if draw.chance(percent)
    }
    if draw.chance(20):
        options["patterns"] = [name for name in PATTERNS if draw.chance(60)] or ["copy-removal"]
    shapes, dynamic = draw.one_of(_SHAPE_SETS), draw.one_of([0, 0, 0, 15, 40])

    oracle = None
    if family == "tensors":
        tensors = TensorFunctionWriter(module, shapes, dynamic, [], draw.chance(60))
        tensors.write_main(budget=2 + draw.below(4))
        donations = tensors.donations()
        arguments = (
            [each.shape for each in some] for some in (tensors.parameters, tensors.buffers)
        )
        oracle = Oracle(module, *arguments)
    else:
        shared = Shared(module, shapes, draw.chance(65), dynamic, family == "control")
        buffers = FunctionWriter(shared, budget=2 + draw.below(6))
        for _ in range(draw.one_of([0, 0, 0, 1, 2])):
            buffers.declare_global()
        buffers.write_main("args_may_alias" in options)
        donations = [] if "args_may_alias" in options else buffers.donations()

    if donations and "alloc-to-arg" in options.get("patterns", PATTERNS) and draw.chance(25):
        parameter, result = draw.one_of(donations)
        options["donate"] = [f"@main:{len(SCALAR_PARAMETERS) + parameter}:{result}"]
    return Program(
        module.text(), options, oracle, {"dim": DYNAMIC_SIZE, "inputs": [INDEX_ARGUMENT]}
    )
