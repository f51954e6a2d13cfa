"""A structured op as loops over addresses.

Each operand has one stride for each loop, so indexing maps and layouts are gone: a convolution is
a matmul over a view that overlaps itself, and to tile a loop is arithmetic on strides.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from mlir import ir

from pydps._codegen.kernels.numbers import Formula, Number, known


class Step(NamedTuple):
    """An op of a body. Values are numbered: the operands' elements, the scalars, then results."""

    name: str
    operands: tuple[int, ...]
    attributes: ir.DictAttr
    results: tuple[int, ...]


class Body(NamedTuple):
    steps: tuple[Step, ...]
    yielded: tuple[int, ...]
    # That of each value.
    types: tuple[ir.Type, ...]


@dataclass(frozen=True)
class Operand:
    """Its address counts bytes, and its strides count elements."""

    address: Number
    strides: tuple[Number, ...]
    element_bytes: int
    # The `memref.global` that it is a view of, if that is constant, and the first element's number.
    constant: tuple[ir.Operation, int] | None = None

    def moved(self, loop: int, count: Number) -> Operand:
        step, constant = self.strides[loop] * count, None
        if self.constant and isinstance(step, int):
            constant = self.constant[0], self.constant[1] + step
        return replace(self, address=self.address + step * self.element_bytes, constant=constant)


@dataclass(frozen=True)
class Nest:
    """Iterations that differ in a parallel loop share no element of an output.

    So those loops may run in any order, or at once. The others keep their order among themselves,
    which is all that a floating-point sum needs to stay the same.
    """

    extents: tuple[Number, ...]
    is_parallel: tuple[bool, ...]
    # The inputs, then one output for each value that the body yields.
    operands: tuple[Operand, ...]
    scalars: tuple[ir.Value, ...]
    body: Body

    @property
    def input_count(self) -> int:
        return len(self.operands) - len(self.body.yielded)

    @property
    def loops(self) -> list[int]:
        """A loop of one iteration keeps its number, and counts for nothing else."""
        return [loop for loop, extent in enumerate(self.extents) if extent != 1]

    @property
    def parallel_loops(self) -> list[int]:
        """From the outside in, as the last operand lies in memory."""

        def depth(loop: int) -> tuple[bool, int]:
            stride = known(self.operands[-1].strides[loop])
            return stride is not None, -(stride or 0)

        return sorted((loop for loop in self.loops if self.is_parallel[loop]), key=depth)

    @property
    def ordered_loops(self) -> list[int]:
        return [loop for loop in self.loops if not self.is_parallel[loop]]

    def part(self, loop: int, start: Number, extent: Number) -> Nest:
        operands = tuple(operand.moved(loop, start) for operand in self.operands)
        return replace(self, extents=_with(self.extents, loop, extent), operands=operands)

    def tiled(self, loop: int, size: int) -> Nest:
        """`loop` now counts whole tiles, and a new last loop runs inside one."""
        operands = tuple(
            replace(o, strides=(*_with(o.strides, loop, o.strides[loop] * size), o.strides[loop]))
            for o in self.operands
        )
        extents = (*_with(self.extents, loop, self.extents[loop] // size), size)
        return replace(
            self, extents=extents, is_parallel=(*self.is_parallel, True), operands=operands
        )

    def rest(self, loop: int, size: int) -> Nest | None:
        """What `tiled` leaves out."""
        extent = self.extents[loop]
        return self.part(loop, extent // size * size, extent % size) if extent % size else None

    def with_operand(self, number: int, operand: Operand) -> Nest:
        operands = (*self.operands[:number], operand, *self.operands[number + 1 :])
        return replace(self, operands=operands)

    def merged(self) -> Nest:
        """The same, with one loop for any two that walk through every operand as one would."""
        nest = self
        for loops in (self.parallel_loops, self.ordered_loops):
            for inner, outer in zip(loops[:0:-1], loops[-2::-1], strict=True):
                nest = nest._merged(outer, inner)
        return nest

    def _merged(self, outer: int, inner: int) -> Nest:
        length = self.extents[inner]
        # A loop whose extent is known is worth more to a register tile than a longer one.
        if isinstance(self.extents[outer], Formula) and self.ordered_loops:
            return self
        if any(each.strides[outer] != each.strides[inner] * length for each in self.operands):
            return self
        operands = tuple(
            replace(each, strides=_with(each.strides, outer, each.strides[inner]))
            for each in self.operands
        )
        extents = _with(_with(self.extents, outer, length * self.extents[outer]), inner, 1)
        return replace(self, extents=extents, operands=operands)


def _with(numbers: Sequence[Number], position: int, number: Number) -> tuple[Number, ...]:
    return (*numbers[:position], number, *numbers[position + 1 :])


def dense_strides(nest: Nest, loops: Sequence[int]) -> tuple[Number, ...]:
    """The strides of an operand whose elements lie in the order in which `loops` visit them."""
    strides: list[Number] = [0] * len(nest.extents)
    stride: Number = 1
    for loop in reversed(loops):
        strides[loop], stride = stride, stride * nest.extents[loop]
    return tuple(strides)


def copy_body(element: ir.Type) -> Body:
    return Body((), (0,), (element, element))
