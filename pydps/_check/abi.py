"""Calls compiled functions through MLIR's packed interface: one pointer for each LLVM value."""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pydps._check.calling_convention import Routine
from pydps._check.value_types import Array, Shape, ValueType


@dataclass(frozen=True)
class Descriptor:
    """A memref at run time. The offset and strides count elements."""

    allocated: int
    aligned: int
    offset: int
    shape: Shape
    strides: Shape

    def words(self) -> list[int]:
        return [self.allocated, self.aligned, self.offset, *self.shape, *self.strides]

    def view(self, dtype: np.dtype[Any]) -> Array:
        if 0 in self.shape:
            return np.empty(self.shape, dtype)
        lowest, highest = element_range(self.shape, self.strides)
        start = self.aligned + (self.offset + lowest) * dtype.itemsize
        memory = (ctypes.c_char * ((highest - lowest + 1) * dtype.itemsize)).from_address(start)
        strides = [stride * dtype.itemsize for stride in self.strides]
        return np.ndarray(self.shape, dtype, memoryview(memory), -lowest * dtype.itemsize, strides)


Argument = Descriptor | Array


def element_range(shape: Shape, strides: Shape) -> tuple[int, int]:
    """The lowest and the highest position of an element, counted from the first element's."""
    reaches = [max(size - 1, 0) * stride for size, stride in zip(shape, strides, strict=True)]
    return sum(min(reach, 0) for reach in reaches), sum(max(reach, 0) for reach in reaches)


def row_major_strides(shape: Shape) -> Shape:
    strides = [1] * len(shape)
    for axis in reversed(range(len(shape) - 1)):
        strides[axis] = strides[axis + 1] * shape[axis + 1]
    return tuple(strides)


class Call:
    """A call with its arguments packed. `run` can be repeated."""

    def __init__(self, address: int, routine: Routine, arguments: Sequence[Argument]) -> None:
        self._returns = routine.returns
        self._cells: list[Array] = []
        pointers: list[int] = []
        for argument in arguments:
            if isinstance(argument, Descriptor):
                cell = np.array(argument.words(), np.int64)
                start = cell.ctypes.data
                pointers.extend(range(start, start + cell.nbytes, cell.itemsize))
            else:
                cell = np.array(argument)
                pointers.append(cell.ctypes.data)
            self._cells.append(cell)
        # LLVM lays out the returned values as C does a struct.
        fields = [(f"r{index}", _field(type_)) for index, type_ in enumerate(routine.returns)]
        self._returned = np.zeros((), np.dtype(fields or [("none", np.dtype(np.int8))], align=True))
        pointers.append(self._returned.ctypes.data)
        self.run: Callable[[], None] = partial(
            ctypes.CFUNCTYPE(None, ctypes.c_void_p)(address),
            (ctypes.c_void_p * len(pointers))(*pointers),
        )

    def returned(self) -> list[Argument]:
        values: list[Argument] = []
        for index, type_ in enumerate(self._returns):
            field = self._returned[f"r{index}"]
            if type_.is_shaped:
                allocated, aligned, offset, *rest = field.tolist()
                shape, strides = tuple(rest[: len(type_.shape)]), tuple(rest[len(type_.shape) :])
                values.append(Descriptor(allocated, aligned, offset, shape, strides))
            else:
                values.append(type_.copy_of(field))
        return values


def _field(type_: ValueType) -> np.dtype[Any]:
    return np.dtype((np.int64, (3 + 2 * len(type_.shape),))) if type_.is_shaped else type_.dtype
