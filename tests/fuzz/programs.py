"""Draws a program and the options to rewrite it with."""

from __future__ import annotations

import shlex
from dataclasses import dataclass, field
from random import Random
from typing import Any

from pydps._options import PATTERNS

from .copy_out import CopyOutWriter
from .donation_marks import mark_donors
from .functions import FunctionWriter, Shared
from .kernels import BufferKernelWriter, TensorKernelWriter
from .networks.layers import write_network
from .networks.network import Network
from .networks.options import draw_options
from .oracle import Oracle
from .tensor_functions import TensorFunctionWriter
from .writer import DYNAMIC_SIZE, INDEX_ARGUMENT, SCALAR_PARAMETERS, Module, Shape, Writer

FAMILIES = ("buffers", "control", "tensors", "buffer-kernels", "tensor-kernels")
# Half of these programs aim at the guards of the stock library.
LIBRARY_FAMILIES = (*FAMILIES, *["copy_out"] * len(FAMILIES))
# It has properties of its own and takes longer, so it runs only when asked for.
NETWORKS = "networks"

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
            if name in ("donate", "shape"):
                words += (f"{flag}={each}" for each in value)
            elif isinstance(value, list):
                words.append(f"{flag}={','.join(value)}")
            else:
                words.append(flag if value is True else f"{flag}={value}")
        return shlex.join(words)

    def __str__(self) -> str:
        return f"// flags: {self.flags}\n{self.text}"


def _generate_network(random: Random) -> Program:
    net = Network(random)
    source, batch = write_network(net), net.one_of([1, 2, 3, 5, 7])
    options = draw_options(net, source.shape, batch)
    return Program(net.text(), options, settings={"dim": batch, "inputs": []})


def generate(random: Random, family: str) -> Program:
    if family == NETWORKS:
        return _generate_network(random)
    module = Module(random, random.choice(["f32", "f32", "f32", "f64", "i32"]))
    draw = Writer(module)
    options: dict[str, Any] = {
        name: True for name, percent in _SWITCHES.items() if draw.chance(percent)
    }
    if draw.chance(20):
        options["patterns"] = [name for name in PATTERNS if draw.chance(60)] or ["copy-removal"]
    shapes, dynamic = draw.one_of(_SHAPE_SETS), draw.one_of([0, 0, 0, 15, 40])

    oracle = None
    # A kernel's statements are longer, so it gets fewer.
    is_kernel = family.endswith("-kernels")
    if family.startswith("tensor"):
        writer = TensorKernelWriter if is_kernel else TensorFunctionWriter
        tensors = writer(module, shapes, dynamic, [], draw.chance(35 if is_kernel else 60))
        tensors.write_main(budget=1 + draw.below(3) if is_kernel else 2 + draw.below(4))
        parameters, donations = tensors.parameters, tensors.donations()
        arguments = (
            [each.shape for each in some] for some in (tensors.parameters, tensors.buffers)
        )
        oracle = Oracle(module, *arguments)
    elif family == "copy_out":
        CopyOutWriter(module).write_module("args_may_alias" in options)
        parameters, donations = [], []
    else:
        has_control_flow = draw.chance(40) if is_kernel else family == "control"
        shared = Shared(module, shapes, draw.chance(65), dynamic, has_control_flow)
        if is_kernel:
            buffers = BufferKernelWriter(shared, budget=1 + draw.below(4))
        else:
            buffers = FunctionWriter(shared, budget=2 + draw.below(6))
        for _ in range(draw.one_of([0, 0, 0, 1, 2])):
            buffers.declare_global()
        buffers.write_main("args_may_alias" in options)
        parameters = buffers.parameters
        donations = [] if "args_may_alias" in options else buffers.donations()

    may_donate = "alloc-to-arg" in options.get("patterns", PATTERNS)
    if donations and may_donate and draw.chance(25):
        parameter, result = draw.one_of(donations)
        options["donate"] = [f"@main:{len(SCALAR_PARAMETERS) + parameter}:{result}"]
    elif draw.chance(25) and mark_donors(draw, parameters, donations):
        # Without the flag, a mark must change nothing.
        options |= {"donate": ["marked"]} if may_donate and draw.chance(80) else {}
    elif parameters and may_donate and draw.chance(20):
        options["donate"] = [f"@main:{len(SCALAR_PARAMETERS) + draw.below(len(parameters))}"]
    if is_kernel and draw.chance(25):
        options["workspace"] = True
    if draw.chance(20 if is_kernel else 5):
        options["workspace_spaces"] = True
    return Program(
        module.text(), options, oracle, {"dim": DYNAMIC_SIZE, "inputs": [INDEX_ARGUMENT]}
    )
