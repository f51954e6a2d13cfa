"""Finds a `memref.distinct_objects` whose operands overlap. LLVM would rely on that promise."""

from itertools import combinations

import numpy as np
from mlir import ir

from pydps._check.abi import Descriptor
from pydps._check.editing import at
from pydps._check.hooks import address_of, call_hook, define_hook, element_bytes, metadata_of
from pydps._check.symbols import nested_ops
from pydps._check.value_types import Array


class DistinctObjects:
    def __init__(self) -> None:
        self.hooks = (
            define_hook("extent", lambda size, stride: self._axes.append((size, stride)), 2)
            | define_hook("object", self._add_object, 2)
            | define_hook("distinct", self._compare, 1)
        )
        self._descriptions: list[str] = []
        self.reset()

    def reset(self) -> None:
        self.overlapping: str | None = None
        self._axes: list[tuple[int, int]] = []
        self._objects: list[Array] = []

    def watch(self, module: ir.Module) -> None:
        """Turn each promise into a test."""
        for name, op in nested_ops(module.operation):
            if name == "memref.distinct_objects":
                where = ir.InsertionPoint(op)
                for buffer, result in zip(op.operands, op.results, strict=True):
                    _report(buffer, where)
                    result.replace_all_uses_with(buffer)
                call_hook("distinct", where, len(self._descriptions))
                self._descriptions.append(f"the '{name}'{at(op.location)}")
                op.erase()

    def _add_object(self, address: int, width: int) -> None:
        axes, self._axes = self._axes, []
        shape, strides = zip(*axes, strict=True) if axes else ((), ())
        if min(shape, default=1) > 0:
            descriptor = Descriptor(address, address, 0, shape, strides)
            self._objects.append(descriptor.view(np.dtype((np.void, width))))

    def _compare(self, number: int) -> None:
        objects, self._objects = self._objects, []
        if any(np.shares_memory(*pair) for pair in combinations(objects, 2)):
            self.overlapping = self.overlapping or self._descriptions[number]


def _report(buffer: ir.Value, where: ir.InsertionPoint) -> None:
    if width := element_bytes(buffer.type):
        _, sizes, strides = metadata_of(buffer, where)
        for axis in zip(sizes, strides, strict=True):
            call_hook("extent", where, *axis)
        call_hook("object", where, address_of(buffer, [], where), width)
