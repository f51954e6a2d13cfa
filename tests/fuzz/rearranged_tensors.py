"""Pack, unpack, gather and scatter."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .meaning import operation_of, updated
from .tensor_functions import TensorFunctionWriter
from .tensor_ops import Maker
from .tensor_values import Tensor
from .writer import Shape, Sizes, commas


@dataclass(frozen=True)
class Tiling:
    """`tiles` has the size for each tiled axis, and `texts` spell them."""

    order: list[int]
    tiles: dict[int, int]
    texts: list[str]

    def __str__(self) -> str:
        order = f"outer_dims_perm = {self.order} " * (self.order != sorted(self.order))
        return f"{order}inner_dims_pos = {list(self.tiles)} inner_tiles = [{commas(self.texts)}]"

    def packed_shape(self, shape: Shape) -> Shape:
        outer = (-(-shape[axis] // self.tiles.get(axis, 1)) for axis in self.order)
        return (*outer, *self.tiles.values())

    def packed_sizes(self, plain: Tensor) -> Sizes:
        unknown = [axis for axis, text in zip(self.tiles, self.texts, strict=True) if "%" in text]
        are_open = [plain.sizes[axis] is None or axis in unknown for axis in self.order]
        are_open += [axis in unknown for axis in self.tiles]
        pairs = zip(self.packed_shape(plain.shape), are_open, strict=True)
        return tuple(None if is_open else size for size, is_open in pairs)

    def places(self, shape: Shape) -> Any:
        """Where each element of a plain tensor is in the packed one."""
        plain = np.indices(shape)
        outer = (plain[axis] // self.tiles.get(axis, 1) for axis in self.order)
        return (*outer, *(plain[axis] % tile for axis, tile in self.tiles.items()))


class RearrangingWriter(TensorFunctionWriter):
    def makers(self) -> dict[Maker, int]:
        return super().makers() | {
            self._pack_and_unpack: 8,
            self._pack_a_vector: 4,
            self._unpack_a_matrix: 3,
            self._gather: 7,
            self._scatter: 7,
        }

    def _shuffled(self, items: list[int]) -> list[int]:
        return [items.pop(self.below(len(items))) for _ in list(items)]

    def _tiling(self, order: list[int], tiles: dict[int, int]) -> Tiling:
        texts = [self.computed(n) if self.chance(self.dynamic) else str(n) for n in tiles.values()]
        return Tiling(order, tiles, texts)

    def _pack(self, source: Tensor, tiling: Tiling) -> Tensor:
        shape, sizes = tiling.packed_shape(source.shape), tiling.packed_sizes(source)
        output = self.destination(shape, sizes) if len(shape) == 2 else self.empty(shape, sizes)
        divides = all(source.shape[axis] % tile == 0 for axis, tile in tiling.tiles.items())
        value = self.scalar()
        padding = "" if divides and self.chance(80) else f"padding_value({value} : {self.element}) "
        text = f"linalg.pack {source.name} {padding}{tiling} into {output.name} : {source.type} ->"

        def meaning(array: Any, padding: Any) -> Any:
            return updated(np.full(shape, padding), tiling.places(source.shape), array)

        return self.new(text, shape, sizes, meaning, source, value)

    def _unpack(self, packed: Tensor, tiling: Tiling, output: Tensor) -> Tensor:
        text = f"linalg.unpack {packed.name} {tiling} into {output.name} : {packed.type} ->"
        places = tiling.places(output.shape)
        return self.new(text, output.shape, output.sizes, lambda array: array[places], packed)

    def _pack_and_unpack(self, shape: Shape) -> Tensor:
        """The way back may be another, so that the two do not cancel."""
        source, axes = self.pick(shape), list(range(len(shape)))
        tiled = self._shuffled(list(axes))[: 1 + self.below(len(shape))]
        tiles = {axis: self.one_of([2, 2, 3, 1, 4]) for axis in tiled}
        back = tiling = self._tiling(self._shuffled(list(axes)), tiles)
        output = self.destination(shape, source.sizes)
        with self.scope():
            packed = self._pack(source, tiling)
            if self.chance(60):
                op = self.arithmetic()
                text = f"{op} {packed.name}, {packed.name} :"
                packed = self.new(
                    text, packed.shape, packed.sizes, operation_of(op), packed, packed
                )
        other = Tiling(tiling.order[::-1], tiles, tiling.texts)
        if (other.packed_shape(shape), other.packed_sizes(source)) == (packed.shape, packed.sizes):
            back = self.one_of([tiling, other])
        return self._unpack(packed, back, output)

    def _pack_a_vector(self, shape: Shape) -> Tensor | None:
        if len(shape) != 2:
            return None
        source = self.pick((shape[0] * shape[1] - self.below(shape[1]),))
        return self._pack(source, self._tiling([0], {0: shape[1]}))

    def _unpack_a_matrix(self, shape: Shape) -> Tensor | None:
        if len(shape) != 1:
            return None
        tiling, output = self._tiling([0], {0: self.one_of([2, 3, 4])}), self.destination(shape)
        packed = self.pick(tiling.packed_shape(shape), tiling.packed_sizes(output))
        return self._unpack(packed, tiling, output)

    def _table(self, rows: list[list[int]]) -> tuple[str, str]:
        """The name and type of a tensor of coordinates, which may be known only to the run."""
        element = self.one_of(["index", "index", "i32", "i64"])
        type_ = f"tensor<{len(rows)}x{len(rows[0])}x{element}>"
        if element == "index" and self.chance(40):
            numbers = commas([self.computed(number) for row in rows for number in row])
            return self.value(f"tensor.from_elements {numbers} : {type_}"), type_
        return self.value(f"arith.constant dense<{rows}> : {type_}"), type_

    def _gather(self, shape: Shape) -> Tensor:
        """Gather the rows or columns of a matrix, or single elements."""
        if len(shape) == 2:
            axes, size = [self.below(2)], self.one_of([shape[0], shape[0], 3])
            whole = (shape[1], size) if axes[0] else (size, shape[1])
        else:
            whole = self.one_of([shape, self.some_shape()])
            axes = list(range(len(whole)))
        source = self.pick(whole, whole)
        rows = [[self.below(whole[axis]) for axis in axes] for _ in range(shape[0])]
        table, type_ = self._table(rows)
        text = f"tensor.gather {source.name}[{table}] gather_dims({axes})"
        text += f" : ({source.type}, {type_}) ->"

        def meaning(array: Any) -> Any:
            return (array.T if axes == [1] else array)[tuple(np.transpose(rows))]

        if self.chance(60):
            return self.new(text, shape, None, meaning, source)
        with self.scope():
            kept = self.new(text, _with_unit_axes(whole, axes, shape[0]), None, meaning, source)
        groups = _groups(len(kept.shape), len(shape))
        text = f"tensor.collapse_shape {kept.name} {groups} : {kept.type} into"
        return self.new(text, shape, None, lambda array: array, kept)

    def _scatter(self, shape: Shape) -> Tensor:
        axes = self.one_of([[self.below(len(shape))], list(range(len(shape)))])
        points = list(np.ndindex(*(shape[axis] for axis in axes)))
        count = self.one_of([min(n, len(points)) for n in (1, 2, shape[axes[0]])])
        rows = [list(points[at]) for at in self._shuffled(list(range(len(points))))[:count]]
        part = (count, *(size for axis, size in enumerate(shape) if axis not in axes))
        target = self.pick(shape, shape)
        slices = source = self.pick(part, part)
        if self.chance(40):
            kept = _with_unit_axes(shape, axes, count)
            groups = f"{_groups(len(kept), len(part))} output_shape {list(kept)}"
            with self.scope():
                slices = self.new(
                    f"tensor.expand_shape {source.name} {groups} : {source.type} into", kept, None
                )
        table, type_ = self._table(rows)
        text = (
            f"tensor.scatter {slices.name} into {target.name}[{table}] scatter_dims({axes}) unique"
            f" : ({slices.type}, {target.type}, {type_}) ->"
        )

        def meaning(array: Any, values: Any) -> Any:
            places = tuple(np.transpose(rows))
            return (
                updated(array.T, places, values).T
                if axes == [1]
                else updated(array, places, values)
            )

        return self.new(text, shape, None, meaning, target, source)


def _with_unit_axes(whole: Shape, axes: list[int], count: int) -> Shape:
    return (count, *(1 if axis in axes else size for axis, size in enumerate(whole)))


def _groups(rank: int, reduced_rank: int) -> list[list[int]]:
    """Which axes merge when the unit axes go."""
    return [list(range(rank))] if reduced_rank == 1 else [[0], list(range(1, rank))]
