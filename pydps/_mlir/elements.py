"""The size and the alignment of a buffer's elements, once it is lowered to LLVM."""

from __future__ import annotations

import re
from collections.abc import Mapping
from math import prod
from typing import NamedTuple

from mlir import ir

# The bindings show a data layout only as text: `index = 32 : i64, i64 = dense<[32, 64]> : ...`.
_ENTRY = re.compile(r"\b(index|[a-z]+\d+) = (?:dense<\[?)?(\d+)")
_NUMBERS = (ir.FloatType, ir.IntegerType)
# No target is known to align an argument's scalars to more.
_MOST_SCALAR_ALIGNMENT = 8


class DataLayout(NamedTuple):
    """A module's data layout. `bits` has the width of `index` and the alignments that it states."""

    bits: Mapping[str, int] = {}

    @staticmethod
    def at(op: ir.Operation | None) -> DataLayout:
        bits: dict[str, int] = {}
        while op is not None:
            entries = _ENTRY.findall(str(op.attributes.get("dlti.dl_spec", "")))
            bits = {name: int(number) for name, number in entries} | bits
            op = op.parent
        return DataLayout(bits)

    def size(self, element: ir.Type) -> int | None:
        """The bytes from one element to the next, if that is known."""
        if isinstance(element, _NUMBERS):
            stated = self.bits.get(str(element), 0) if self.bits else 0
            return _bytes_for(max(element.width, stated))
        if isinstance(element, ir.IndexType):
            return _bytes_for(self.bits.get("index", 64))
        if isinstance(element, ir.ComplexType):
            part = self.size(element.element_type)
            return part and 2 * part
        if isinstance(element, ir.VectorType) and not element.scalable:
            return int(prod(element.shape[:-1])) * self.needed_alignment(element)
        return None

    def needed_alignment(self, element: ir.Type) -> int:
        """The most alignment that a plain load or store of one element may rely on."""
        if isinstance(element, ir.ComplexType):
            return self.needed_alignment(element.element_type)
        if isinstance(element, ir.VectorType):
            lanes = element.shape[-1] if element.rank else 1
            return _bytes_for(8 * lanes * self.needed_alignment(element.element_type))
        return self.size(element) or 1

    def given_alignment(self, element: ir.Type) -> int:
        """The least alignment that any buffer of such elements has."""
        if isinstance(element, ir.VectorType):
            return 0
        return min(self.needed_alignment(element), _MOST_SCALAR_ALIGNMENT)


def _bytes_for(bits: int) -> int:
    """The least power of two of bytes that holds so many bits."""
    return 1 << max((bits + 7) // 8 - 1, 0).bit_length()
