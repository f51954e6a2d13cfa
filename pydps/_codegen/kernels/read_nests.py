"""Reads a structured op or a copy as a nest. One that is not known here stays as plain loops."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from mlir import ir

from pydps._codegen.kernels.nests import Nest, Operand, copy_body
from pydps._codegen.kernels.numbers import Formula, Number, base_address
from pydps._codegen.kernels.places import are_apart, place_of, start_of, unreshaped
from pydps._codegen.kernels.read_bodies import in_memory, is_portable, read_body
from pydps._mlir.building import Builder
from pydps._mlir.elements import DataLayout
from pydps._mlir.indexing import Index, indexing_maps, indices_of, is_one_loop
from pydps._mlir.layouts import Layout, may_overlap_itself
from pydps._mlir.ops import body, defining_op, is_buffer, is_used, terminator_of

Indices = Sequence[Index]


class Surroundings(NamedTuple):
    """What is known of the buffers that a function sees."""

    data_layout: DataLayout
    # The arguments that overlap nothing else if they are written.
    exclusive: frozenset[ir.Value]
    constants: Mapping[str, ir.Operation]


class Reading(NamedTuple):
    nest: Nest
    # The pairs of operands that must not overlap, and are not known not to.
    doubts: list[tuple[int, int]]


def read_nest(op: ir.Operation, around: Surroundings) -> Reading | None:
    """If there is a nest, the ops that give its addresses and sizes are added before `op`."""
    indices = _indices(op)
    if indices is None or not all(map(_is_readable, op.operands)):
        return None
    is_copy = op.name == "memref.copy"
    if not is_copy and not is_portable(body(op)):
        return None
    builder = Builder.before(op)
    views = {
        number: _View(value, indices[number], builder, around)
        for number, value in enumerate(op.operands)
        if is_buffer(value.type)
    }
    first_output = len(op.operands) - (1 if is_copy else len(terminator_of(body(op)).operands))
    outputs = [view for number, view in views.items() if number >= first_output]
    if not views or not all(view.has_distinct_elements for view in outputs):
        return None
    extents = _extents(list(views.values()))
    arguments = [] if is_copy else list(body(op).arguments)
    used = [n for n in views if n >= first_output or is_copy or is_used(arguments[n])]
    # An input that is an output, element for element, is read through that output.
    stand_ins = {
        n: next((each for each in outputs if views[n].is_same(each, extents)), views[n])
        for n in used
    }
    kept = [views[n] for n in used if stand_ins[n] is views[n]]
    if len(kept) < (2 if is_copy else 1) or not all(each in kept for each in outputs):
        return None
    elements = [view.value.type.element_type for view in kept]
    sources = {
        argument: kept.index(stand_ins[number]) if number in stand_ins else op.operands[number]
        for number, argument in enumerate(arguments)
    }
    inside, scalars = (
        (copy_body(in_memory(elements[0])), ())
        if is_copy
        else read_body(body(op), elements, sources)
    )
    is_parallel = tuple(
        all(((loop, 1),) in view.indices for view in outputs) for loop in range(len(extents))
    )
    operands = tuple(view.operand(extents) for view in kept)
    return Reading(
        Nest(extents, is_parallel, operands, scalars, inside), _doubts(kept, outputs, around)
    )


def _doubts(
    views: Sequence[_View], outputs: Sequence[_View], around: Surroundings
) -> list[tuple[int, int]]:
    places = [place_of(view.value, around.data_layout) for view in views]
    return [
        (first, second)
        for first, second in combinations(range(len(views)), 2)
        if views[second] in outputs
        and views[first].constant is None
        and not are_apart(places[first], places[second], around.exclusive)
    ]


def _indices(op: ir.Operation) -> Sequence[Indices] | None:
    if op.name == "memref.copy":
        rank = len(getattr(op.operands[0].type, "shape", ()))
        return [[((axis, 1),) for axis in range(rank)]] * 2
    maps = indexing_maps(op) if op.name.startswith("linalg.") and len(op.regions) == 1 else None
    return None if maps is None or len(op.results) else indices_of(maps)


def _is_readable(value: ir.Value) -> bool:
    type_ = value.type
    if not isinstance(type_, ir.ShapedType):
        return not is_buffer(type_)
    layout, element = Layout.of(type_), type_.element_type
    if isinstance(element, ir.FloatType | ir.IntegerType):
        is_known = element.width >= 8 or getattr(element, "is_signless", False)
    else:
        is_known = isinstance(element, ir.ComplexType)
    return (
        is_known
        and layout is not None
        and 0 not in layout.shape
        and all(stride is None or stride >= 0 for stride in layout.strides)
    )


def _extents(views: Sequence[_View]) -> tuple[Number, ...]:
    """Any axis that is just this loop gives its extent. A static one is taken first."""
    axes = [
        (index[0][0], view, axis)
        for view in views
        for axis, index in enumerate(view.indices)
        if is_one_loop(index)
    ]
    extents: dict[int, Number] = {}
    for loop, view, axis in sorted(axes, key=lambda each: each[1].layout.shape[each[2]] is None):
        if loop not in extents:
            extents[loop] = view.size(axis)
    return tuple(extents[loop] for loop in range(len(extents)))


class _View:
    """A buffer operand. What its type leaves open is asked of the buffer."""

    def __init__(
        self, value: ir.Value, indices: Indices, builder: Builder, around: Surroundings
    ) -> None:
        layout = Layout.of(value.type)
        element_bytes = around.data_layout.size(value.type.element_type)
        assert layout and element_bytes
        self.value, self.indices, self.layout = value, indices, layout
        self._element_bytes, self._builder, self._around = element_bytes, builder, around

    @property
    def has_distinct_elements(self) -> bool:
        """Strides that only the run knows are taken to be distinct, as the convention says."""
        return self.layout.plain or not may_overlap_itself(self.layout.shape, self.layout.strides)

    @cached_property
    def _metadata(self) -> list[Formula]:
        """The offset, the sizes and the strides."""
        type_, index = self.value.type, ir.IndexType.get()
        base = ir.MemRefType.get([], type_.element_type, memory_space=type_.memory_space)
        results = [base, *[index] * (1 + 2 * type_.rank)]
        op = self._builder.op("memref.extract_strided_metadata", [self.value], results)
        return [Formula.of(result) for result in list(op.results)[1:]]

    def size(self, axis: int) -> Number:
        size = self.layout.shape[axis]
        return self._metadata[1 + axis] if size is None else size

    def _strides(self, extents: Sequence[Number]) -> tuple[Number, ...]:
        strides: list[Number] = [0] * len(extents)
        dense: Number = 1
        for axis, index in reversed(list(enumerate(self.indices))):
            stride: Number | None = self.layout.strides[axis]
            if stride is None:
                rank = len(self.indices)
                stride = dense if self.layout.plain else self._metadata[1 + rank + axis]
            for loop, factor in index:
                strides[loop] += 0 if extents[loop] == 1 else stride * factor
            # In terms of the loop, so that operands of one shape are seen to have equal strides.
            dense *= extents[index[0][0]] if is_one_loop(index) else self.size(axis)
        return tuple(strides)

    def is_same(self, other: _View, extents: Sequence[Number]) -> bool:
        """Whether both are the same element in every iteration."""
        if self.value == other.value and self.indices == other.indices:
            return True
        starts = [start_of(each.value, self._around.data_layout) for each in (self, other)]
        return (
            self.value.type.element_type == other.value.type.element_type
            and self._strides(extents) == other._strides(extents)
            and (
                unreshaped(self.value) == unreshaped(other.value)
                or (starts[0] == starts[1] and starts[0][1] is not None)
            )
        )

    @cached_property
    def constant(self) -> ir.Operation | None:
        root = defining_op(start_of(self.value, self._around.data_layout)[0])
        is_global = root is not None and root.name == "memref.get_global"
        return (
            self._around.constants.get(root.attributes["name"].value)
            if root and is_global
            else None
        )

    def operand(self, extents: Sequence[Number]) -> Operand:
        base = base_address(self.value, self._builder)
        offset = self._metadata[0] if self.layout.offset is None else self.layout.offset
        start, constant = start_of(self.value, self._around.data_layout)[1], None
        if self.constant is not None and start is not None:
            element = self.constant.attributes["type"].value.element_type
            if element == self.value.type.element_type and start % self._element_bytes == 0:
                constant = self.constant, start // self._element_bytes
        address = base + offset * self._element_bytes
        return Operand(address, self._strides(extents), self._element_bytes, constant)
