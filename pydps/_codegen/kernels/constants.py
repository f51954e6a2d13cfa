"""Lays a constant out anew, in the order in which a kernel reads it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from mlir import ir

from pydps._codegen.kernels.nests import Nest, Operand, dense_strides
from pydps._codegen.kernels.numbers import base_address
from pydps._codegen.references import symbols_in
from pydps._codegen.weights import elements_of, has_plain_elements
from pydps._mlir.building import Builder, integer

_ALIGNMENT = 64


class Constants:
    """The constant globals of a module, and the packed twins that it adds."""

    def __init__(self, module: ir.Operation, prefix: str) -> None:
        self._prefix = prefix
        self.by_name = {
            name: op
            for name, op in symbols_in(module).items()
            if op.name == "memref.global"
            and "constant" in op.attributes
            and has_plain_elements(op.attributes.get("initial_value"))
        }
        self._packed: dict[object, tuple[str, ir.Type]] = {}
        # The parts of one op are packed one after another, and a resource is slow to decode.
        self._elements = lru_cache(maxsize=1)(
            lambda name: elements_of(self.by_name[name], "initial_value")
        )

    def with_splats_shrunk(self, nest: Nest, builder: Builder) -> Nest:
        """One element stands for a constant whose elements are all equal."""
        for number, operand in enumerate(nest.operands[: nest.input_count]):
            value = operand.constant[0].attributes["initial_value"] if operand.constant else None
            if getattr(value, "is_splat", False):
                still = replace(operand, strides=(0,) * len(nest.extents))
                nest = self.pack(nest.with_operand(number, still), number, (), builder)
        return nest

    def pack(self, nest: Nest, number: int, order: Sequence[int], builder: Builder) -> Nest:
        operand = nest.operands[number]
        assert operand.constant
        source, start = operand.constant
        loops = [loop for loop in order if operand.strides[loop] != 0]
        walk = tuple((nest.extents[loop], operand.strides[loop]) for loop in loops)
        key = source.attributes["sym_name"].value, start, walk
        if key not in self._packed:
            self._packed[key] = self._add(source, start, walk)
        name, type_ = self._packed[key]
        buffer = builder.value("memref.get_global", [], type_, name=ir.FlatSymbolRefAttr.get(name))
        packed = Operand(
            base_address(buffer, builder), dense_strides(nest, loops), operand.element_bytes
        )
        return nest.with_operand(number, packed)

    def _add(self, source: ir.Operation, start: int, walk: Sequence[Any]) -> tuple[str, ir.Type]:
        elements = self._elements(source.attributes["sym_name"].value)
        positions = sum(np.ix_(*(np.arange(extent) * stride for extent, stride in walk)), start)
        packed = elements[np.ravel(positions)]
        element = source.attributes["type"].value.element_type
        name, type_ = (
            f"{self._prefix}packed{len(self._packed)}",
            ir.MemRefType.get([packed.size], element),
        )
        tensor = ir.RankedTensorType.get([packed.size], element)
        attributes = {
            "sym_name": ir.StringAttr.get(name),
            "sym_visibility": ir.StringAttr.get("private"),
            "type": ir.TypeAttr.get(type_),
            "initial_value": ir.DenseElementsAttr.get(packed, type=tensor),
            "constant": ir.UnitAttr.get(),
            "alignment": integer(_ALIGNMENT),
        }
        Builder.before(source).op("memref.global", attributes=attributes)
        return name, type_
