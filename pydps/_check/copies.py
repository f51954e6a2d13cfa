"""Finds a `memref.copy` whose two sides overlap. That is undefined, but often seems to work."""

import numpy as np
from mlir import ir

from pydps._check.abi import Descriptor
from pydps._check.editing import at
from pydps._check.hooks import address_of, call_hook, define_hook, element_bytes, metadata_of
from pydps._check.symbols import nested_ops

_MOST_PER_RUN = 10_000


class Copies:
    def __init__(self) -> None:
        self.hooks = define_hook("axis", self._add_axis, 3) | define_hook("copy", self._compare, 3)
        # The place of each copy in the text, and the bytes of its elements.
        self._copies: list[tuple[str, int]] = []
        self.reset()

    def reset(self) -> None:
        self.overlapping: str | None = None
        self._axes: list[tuple[int, int, int]] = []
        self._count = 0

    def watch(self, module: ir.Module) -> None:
        for name, op in nested_ops(module.operation):
            widths = [element_bytes(v.type) for v in op.operands] if name == "memref.copy" else []
            if widths and widths[0] and widths[1]:
                where = ir.InsertionPoint(op)
                source, target = (metadata_of(buffer, where) for buffer in op.operands)
                for axis in zip(source.sizes, source.strides, target.strides, strict=True):
                    call_hook("axis", where, *axis)
                addresses = (address_of(buffer, [], where) for buffer in op.operands)
                call_hook("copy", where, len(self._copies), *addresses)
                self._copies.append((f"the copy{at(op.location)}", widths[0]))

    def _add_axis(self, size: int, source_stride: int, target_stride: int) -> None:
        if size != 1:
            self._axes.append((size, source_stride, target_stride))

    def _compare(self, number: int, source: int, target: int) -> None:
        axes, self._axes = self._axes, []
        self._count += 1
        shape, *strides = zip(*axes, strict=True) if axes else ((), (), ())
        is_onto_itself = source == target and strides[0] == strides[1]
        if is_onto_itself or self._count > _MOST_PER_RUN or min(shape, default=1) < 1:
            return
        description, width = self._copies[number]
        read, written = (
            Descriptor(address, address, 0, shape, steps).view(np.dtype((np.void, width)))
            for address, steps in zip((source, target), strides, strict=True)
        )
        if np.shares_memory(read, written):
            self.overlapping = self.overlapping or description
