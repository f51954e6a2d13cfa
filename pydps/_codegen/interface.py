"""The C functions for a module's public functions: their names, parameters and sizes."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from mlir import ir

from pydps._codegen.c_types import Scalar, element_in_c, scalar_of
from pydps._convention import (
    ALIGNMENT,
    RESULT,
    RESULT_DIMS,
    WORKSPACE,
    WORKSPACE_ALIGNMENT,
    WORKSPACE_SIZE,
    Parameter,
    Signature,
)
from pydps._errors import Error
from pydps._mlir.elements import DataLayout
from pydps._mlir.layouts import Layout
from pydps._mlir.ops import DYNAMIC, as_dict, body, is_buffer, is_used

# Where front ends keep the name of an argument or a result.
_NAME_TAGS = ("iree.abi.name", "jax.result_info", "ml_program.identifier", "onnx.name")
Complain = Callable[[ir.Operation, str], Error]


@dataclass(frozen=True)
class Number:
    name: str
    type: ir.Type
    passed: Scalar
    label: str
    is_buffer = False


@dataclass(frozen=True)
class Buffer:
    name: str
    parameter: Parameter
    is_const: bool
    element_bytes: int
    alignment: int
    label: str
    is_buffer = True

    @property
    def type(self) -> ir.Type:
        return self.parameter.type

    @property
    def is_workspace(self) -> bool:
        return WORKSPACE in self.parameter.tags

    @property
    def is_out_param(self) -> bool:
        return RESULT in self.parameter.tags

    @property
    def c_type(self) -> str:
        element = "void" if self.is_workspace else element_in_c(self.type.element_type)
        return f"const {element}" if self.is_const else element

    @property
    def sizes(self) -> list[str]:
        """The names of its dynamic sizes."""
        return [f"{self.name}_dim{axis}" for axis, n in enumerate(self.type.shape) if n == DYNAMIC]

    @property
    def unit_bytes(self) -> int:
        """Its bytes, if each dynamic size is 1."""
        return self.element_bytes * int(prod(n for n in self.type.shape if n != DYNAMIC))

    @property
    def bytes(self) -> int | None:
        return None if self.sizes else self.unit_bytes


@dataclass(frozen=True)
class Export:
    """A public function. `arguments` are those that it has in MLIR, with a workspace or without."""

    symbol: str
    name: str
    arguments: tuple[Buffer | Number, ...]
    results: tuple[Number, ...]
    # The original arguments on whose value or sizes the function's other sizes may depend.
    sizing: tuple[Buffer | Number, ...]

    @property
    def buffers(self) -> list[Buffer]:
        return [each for each in self.arguments if isinstance(each, Buffer)]

    @property
    def inputs(self) -> list[Buffer | Number]:
        return [each for each in self.arguments if each.name.startswith("arg")]

    @property
    def workspace(self) -> Buffer | None:
        """That of the default memory space."""
        return next((each for each in self.buffers if each.name == "workspace"), None)


class Demands(NamedTuple):
    """What a function's body asks of its arguments, by their positions."""

    written: Collection[int]
    alignments: Mapping[int, int]


def as_identifier(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]", "_", text)


def export_of(
    name: str,
    function: ir.Operation,
    symbols: Mapping[str, ir.Operation],
    demands: Demands,
    word: str,
    complain: Complain,
) -> Export:
    symbol, signature = function.attributes["sym_name"].value, Signature.of(function)
    input_labels, result_labels = _labels(function)

    def refuse(subject: str, type_: ir.Type, why: str) -> Error:
        return complain(function, f"{subject} of @{symbol} is {type_}, {why}")

    def number(name: str, parameter: Parameter, label: str) -> Number:
        if is_buffer(parameter.type):
            raise refuse(
                name, parameter.type, "and cannot become an out-param; see pydps-opt --explain"
            )
        if (passed := scalar_of(parameter.type, word)) is None:
            raise refuse(name, parameter.type, "which C cannot pass")
        return Number(name, parameter.type, passed, _tagged_name(parameter) or label)

    def argument(position: int, parameter: Parameter) -> Buffer | Number:
        name, label = f"arg{position}", input_labels.get(position, "")
        if not is_buffer(parameter.type):
            return number(name, parameter, label)
        if RESULT in parameter.tags:
            result = parameter.tags[RESULT].value
            name, label = f"result{result}", result_labels.get(result, "")
        elif WORKSPACE in parameter.tags:
            space = parameter.type.memory_space
            name = "workspace" if space is None else f"workspace{getattr(space, 'value', position)}"
        layout, data_layout = Layout.of(parameter.type), DataLayout.at(function)
        if layout is None or not _admits_contiguous(layout):
            raise refuse(name, parameter.type, "but a C pointer leads to contiguous elements")
        element = parameter.type.element_type
        if (element_bytes := data_layout.size(element)) is None:
            raise refuse(name, parameter.type, "whose elements have no known size")
        # An added argument has all that it needs in its tags.
        relied_on = demands.alignments.get(position, 1) if name.startswith("arg") else 1
        least = WORKSPACE_ALIGNMENT if WORKSPACE in parameter.tags else relied_on
        asked = (getattr(parameter.tags.get(tag), "value", 1) for tag in (ALIGNMENT, "llvm.align"))
        given = data_layout.given_alignment(element) or data_layout.needed_alignment(element)
        is_const = name.startswith("arg") and position not in demands.written
        label = _tagged_name(parameter) or label
        return Buffer(name, parameter, is_const, element_bytes, max(least, given, *asked), label)

    arguments = tuple(argument(*each) for each in enumerate(signature.arguments))
    results = tuple(
        number(f"result{n}", parameter, result_labels.get(n, ""))
        for n, parameter in zip(signature.result_numbers, signature.results, strict=True)
    )
    helpers = []
    for suffix, tag in ((RESULT_DIMS, RESULT), (WORKSPACE_SIZE, WORKSPACE)):
        if any(isinstance(a, Buffer) and a.sizes and tag in a.parameter.tags for a in arguments):
            if symbol + suffix not in symbols:
                raise complain(function, f"@{symbol} has dynamic sizes, but no @{symbol}{suffix}")
            helpers.append(body(symbols[symbol + suffix]))
    sizing = tuple(
        each
        for n, each in enumerate(arguments[position] for position in signature.inputs)
        if (
            each.sizes
            if isinstance(each, Buffer)
            else any(is_used(h.arguments[n]) for h in helpers)
        )
    )
    return Export(symbol, f"{name}_{as_identifier(symbol)}", arguments, results, sizing)


def _admits_contiguous(layout: Layout) -> bool:
    return Layout.identity(layout.shape).implies(layout)


def _tagged_name(parameter: Parameter) -> str:
    names = (parameter.tags.get(tag) for tag in _NAME_TAGS)
    return next((_text(each) for each in names if isinstance(each, ir.StringAttr)), "")


def _labels(function: ir.Operation) -> list[dict[int, str]]:
    """The names that TensorFlow gives the inputs, and those of the outputs."""
    entry = function.attributes.get("tf.entry_function")
    lists = as_dict(entry) if isinstance(entry, ir.DictAttr) else {}
    texts = (lists.get(key) for key in ("inputs", "outputs"))
    return [
        dict(enumerate(_text(t).split(","))) if isinstance(t, ir.StringAttr) else {} for t in texts
    ]


def _text(attribute: ir.StringAttr) -> str:
    return str(attribute.value_bytes.decode(errors="replace"))
