"""Tensors that change their size: caches that are appended to, and what loops shrink or grow."""

from __future__ import annotations

import operator
from dataclasses import replace

import numpy as np

from .tensor_ops import Maker
from .tensor_slices import Band, SliceWriter
from .tensor_values import Tensor
from .writer import Index, Shape, commas

_ARITHMETIC = {
    "sub": operator.sub,
    "div": operator.floordiv,
    "ceildiv": lambda left, right: -(-left // right),
    "min": min,
    "max": max,
}


class ResizingWriter(SliceWriter):
    def makers(self) -> dict[Maker, int]:
        loops = {self._append_in_a_loop: 6, self._resize_in_a_loop: 12} if self.nesting < 2 else {}
        return super().makers() | loops | {self._append_once: 12}

    def _append_once(self, shape: Shape) -> Tensor | None:
        axis = self.below(len(shape))
        if shape[axis] < 2:
            return None
        used = self.offset(shape[axis] - 2)[1].name
        if used.isdigit() and self.chance(50):
            used = self.computed(int(used))
        cache = self.pick(shape, shape)
        return self.like(cache, self._append(cache, axis, used, room_to_spare=True).name)

    def _append_in_a_loop(self, shape: Shape) -> Tensor:
        axis, cache = self.below(len(shape)), self.pick(shape, shape)
        trips = 1 + self.below(shape[axis])

        def body(counter: Index, carried: list[str]) -> list[str]:
            with self.scope():
                current = self.like(cache, carried[0])
                spare = trips < shape[axis]
                return [self._append(current, axis, counter.name, room_to_spare=spare).name]

        bound = Index(self.constant(trips), (trips,))
        return self.like(cache, self.loop(bound, [cache.name], [cache.type], body)[0])

    def _append(self, cache: Tensor, axis: int, used: str, room_to_spare: bool) -> Tensor:
        """Mostly only the new row changes. In the other kinds, the used part moves or changes."""
        kinds = {"append": 9, "prepend": 1, "changed": 1, "other cache": 1, "changed after": 1}
        kind = self.weighted(kinds | ({"drop first": 1, "shifted": 1} if room_to_spare else {}))
        row = self.cut(self.pick(cache.shape, cache.sizes), Band(axis, "0", "1"))
        if self.chance(60):
            row = self.apply(self.empty_like(row), row)
        past = self.cut(cache, Band(axis, str(int(kind == "drop first")), used))
        if kind == "changed":
            past = self.apply(past, past)
        longer = self.join(axis, *((row, past) if kind == "prepend" else (past, row)))
        if kind == "changed after":
            longer = self.apply(longer, longer)
        if self.chance(50):
            self.like(cache, self.wrap_around(self.empty_like(cache), longer).name)
            self.scalars.append(self.combine([self.extract(self.tensors[-1]), self.scalars[-1]]))
        if used.isdigit():
            length = str(int(used) + 1)
        elif self.chance(30):
            length = self.dim(longer, axis)
        else:
            text = f"arith.addi {used}, {self.constant(1)} : index"
            length = self.value(text, lambda number: number + 1, used)
        home = self.pick(cache.shape, cache.sizes) if kind == "other cache" else cache
        return self.paste(longer, home, Band(axis, str(int(kind == "shifted")), length))

    def _resize_in_a_loop(self, shape: Shape) -> Tensor:
        axes = self.one_of([[0], [len(shape) - 1], list(range(len(shape)))])
        sizes = tuple(None if axis in axes else size for axis, size in enumerate(shape))
        first = self.pick(shape, sizes)
        ways = {self._halve: 5, self._drop_one: 3, self._grow_to_a_bound: 3, self._pad_by_one: 1}

        def body(_: Index, carried: list[str]) -> list[str]:
            with self.scope():
                current = replace(first, name=carried[0])
                for axis in axes:
                    current = self.weighted(ways)(current, axis)
                if self.chance(25):
                    current = self.wrap_around(self.empty_like(current), current)
                return [current.name]

        (name,) = self.loop(self.trip_count(), [first.name], [first.type], body)
        output = self.destination(shape)
        return self.like(output, self.wrap_around(output, replace(first, name=name)).name)

    def _arithmetic_on(self, op: str, left: str, right: str) -> str:
        name = op + ("i" if op == "sub" else self.one_of(["si", "si", "si", "ui"]))
        return self.value(f"arith.{name} {left}, {right} : index", _ARITHMETIC[op], left, right)

    def _halve(self, tensor: Tensor, axis: int) -> Tensor:
        size = self.dim(tensor, axis)
        half = self._arithmetic_on(
            op := self.one_of(["div", "ceildiv", "ceildiv", "ceildiv"]), size, self.constant(2)
        )
        if op == "div":
            half = self._arithmetic_on("max", half, self.constant(1))
        starts = "0", self._arithmetic_on("sub", size, half)
        low, high = (self.cut(tensor, Band(axis, start, half)) for start in starts)
        return self.apply(self.empty_like(low) if self.chance(70) else low, low, high)

    def _drop_one(self, tensor: Tensor, axis: int) -> Tensor:
        size, one = self.dim(tensor, axis), self.constant(1)
        rest = self._arithmetic_on("max", self._arithmetic_on("sub", size, one), one)
        rest = self._arithmetic_on("min", rest, size) if self.chance(70) else rest
        start = self._arithmetic_on("sub", size, rest) if self.chance(50) else "0"
        part = self.cut(tensor, Band(axis, start, rest))
        return self.apply(self.empty_like(part), part) if self.chance(60) else part

    def _grow_to_a_bound(self, tensor: Tensor, axis: int) -> Tensor:
        longer = self.join(axis, self.apply(self.empty_like(tensor), tensor), tensor)
        size = self._arithmetic_on("min", self.dim(longer, axis), self.constant(9))
        return self.cut(longer, Band(axis, "0", size))

    def _pad_by_one(self, tensor: Tensor, axis: int) -> Tensor:
        rank, value = len(tensor.sizes), self.scalar()
        low = Band(axis, "", "").along(1, [0] * rank)
        counters = commas([f"{self.name('%i')}: index" for _ in range(rank)])
        text = (
            f"tensor.pad {tensor.name} low[{commas(low)}] high[{commas([0] * rank)}] "
            f"{{ ^bb0({counters}): tensor.yield {value} : {self.element} }} "
            f": {tensor.type} to {tensor.type}"
        )

        def meaning(array: np.ndarray, padding: object) -> np.ndarray:
            return np.pad(array, [(margin, 0) for margin in low], constant_values=padding)

        return replace(tensor, name=self.value(text, meaning, tensor.name, value))
