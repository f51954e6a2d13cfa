"""The guarded buffers that a function under test is given."""

import numpy as np

from pydps._check.abi import Descriptor, element_range, row_major_strides
from pydps._check.heap import GUARD, Block
from pydps._check.value_types import Array, Shape, ValueType

_DYNAMIC_OFFSET = 3


class Buffer:
    """A guarded buffer. Where its layout leaves a choice, it gets an offset and gaps."""

    def __init__(self, type_: ValueType, shape: Shape, alignment: int) -> None:
        self.type = type_
        strides = _choose_strides(type_, shape)
        offset = _DYNAMIC_OFFSET if type_.offset is None else type_.offset
        lowest, highest = element_range(shape, strides)
        below = max(0, -(offset + lowest))
        elements = 0 if 0 in shape else below + max(offset + highest + 1, 0)
        self._block = Block(elements * type_.dtype.itemsize, GUARD, alignment)
        aligned = self._block.address + below * type_.dtype.itemsize
        self.descriptor = Descriptor(self._block.address, aligned, offset, shape, strides)
        self._elements = self.descriptor.view(type_.dtype)

    def write(self, values: Array) -> None:
        self._elements[...] = values

    def fill(self, byte: int) -> None:
        self.write(repeated_byte(self.type, byte))

    def read(self) -> Array:
        return self.type.copy_of(self._elements)

    def surroundings_are_intact(self) -> bool:
        if self.type.strides is None:
            return self._block.guards_are_intact()
        contents = self._elements.copy()
        self.fill(GUARD)
        gaps_are_intact = self._block.holds_only(GUARD)
        self.write(contents)
        return gaps_are_intact and self._block.guards_are_intact()


def repeated_byte(type_: ValueType, byte: int) -> Array:
    return np.full(type_.dtype.itemsize, byte, np.uint8).view(type_.dtype).reshape(())


def _choose_strides(type_: ValueType, shape: Shape) -> Shape:
    if type_.strides is None:
        return row_major_strides(shape)
    strides = [stride or 0 for stride in type_.strides]
    for axis in reversed(range(len(shape))):
        if type_.strides[axis] is None:
            lowest, highest = element_range(shape, tuple(strides))
            strides[axis] = highest - lowest + 2
    return tuple(strides)
