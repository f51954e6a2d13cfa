"""Tiled and vectorized loops on tensors, as tile-and-fuse leaves them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from .meaning import Frame, operation_of, updated
from .tensor_ops import Maker
from .tensor_slices import Band, SliceWriter
from .tensor_values import Tensor
from .writer import Shape, commas

# From the counter and the carried tensors, a tile and its place for each of them.
TileBody = Callable[[str, list[Tensor]], list[tuple[Tensor, Band]]]

_KINDS = {
    "outer empty": 6,  # The intermediate tile is a slice of a full-size empty tensor.
    "unused output": 4,  # It is a slice of a second carried tensor.
    "used output": 1,
    "in the output": 2,
    "starts filled": 2,  # It adds to what its full-size tensor holds.
    "previous tile": 2,
    "sliding": 2,
    "with gaps": 1,
}


class TileWriter(SliceWriter):
    def makers(self) -> dict[Maker, int]:
        return super().makers() | ({self._tile_and_fuse: 36} if self.nesting < 2 else {})

    def _tile_and_fuse(self, shape: Shape) -> Tensor:
        kind, axis = self.weighted(_KINDS), self.below(len(shape)) * self.chance(40)
        size, source = shape[axis], self.pick(shape, shape)
        step = 1 + self.below(min(size, 3))
        width = {"sliding": min(step + 1, size), "with gaps": max(step - 1, 1)}.get(kind, step)
        output = self.pick(shape, shape) if kind == "with gaps" else self.destination(shape, shape)
        accumulates = kind in ("starts filled", "sliding")
        full = (
            self.cast(self.accumulator(shape), shape) if accumulates else self.empty(shape, shape)
        )
        is_sequential = kind in ("previous tile", "sliding")
        carries_full = is_sequential or kind in ("unused output", "used output")

        def body(counter: str, carried: list[Tensor]) -> list[tuple[Tensor, Band]]:
            extent = str(width)
            if size % step or width > step or self.chance(10):
                extent = self.index("min", f"{size} - i, {width}", counter)
            band = Band(axis, counter, extent)
            given = other = self.cut(source, band)
            home = carried[-1] if carries_full or kind == "in the output" else full
            middle = self._first_op(self.cut(home, band), given, accumulates)
            if kind == "previous tile":
                back = replace(band, start=self.index("max", f"i - {step}, 0", counter))
                other = self.cut(self.paste(middle, carried[1], band), back)
            elif self.chance(15):  # The source may be what the output starts as.
                other = self.cut(source, replace(band, start="0"))
            room = self.cut(self.weighted({carried[0]: 4, output: 1, full: 1}), band)
            return [(self._second_op(room, middle, other), band), (middle, band)][: len(carried)]

        loop = self._for if is_sequential or self.chance(55) else self._forall
        results = loop(size, step, [output, full][: 1 + carries_full], body)
        result = self.like(output, results[0])
        if kind == "used output":
            return self.like(
                output,
                self.apply(self.empty(shape, shape), result, replace(full, name=results[1])).name,
            )
        return result

    def _first_op(self, room: Tensor, given: Tensor, accumulates: bool) -> Tensor:
        if not accumulates and self.chance(40):
            value = self.scalar()
            text = f"linalg.fill ins({value} : {self.element}) outs({room}) -> {room.type}"
            name = self.value(text, lambda old, x: updated(old, ..., x), room.name, value)
            room, accumulates = replace(room, name=name), True
        if self.chance(25) and None not in room.sizes:
            return self._vectorized(room, given, may_skip=accumulates)
        return self.apply(room, given, accumulates=accumulates)

    def _second_op(self, room: Tensor, middle: Tensor, other: Tensor) -> Tensor:
        kind = self.weighted({"elementwise": 3, "reversed": 3, "vectorized": 3, "nothing": 1})
        if kind == "vectorized" and None not in room.sizes:
            return self._vectorized(room, self.apply(middle, middle, other), may_skip=False)
        if kind == "reversed":
            return self.apply(self.wrap_around(room, middle), other, accumulates=True)
        return middle if kind == "nothing" else self.apply(room, middle, other)

    def _vectorized(self, room: Tensor, source: Tensor, may_skip: bool) -> Tensor:
        """Write whole columns at a time. The last vector may reach past the end."""
        *rows, columns = room.sizes
        lanes = self.one_of([columns, columns, min(2, columns), 1])
        vector = f"vector<{''.join(f'{size}x' for size in (*rows, lanes))}{self.element}>"
        fits = ["true"] * len(rows) + [str(columns % lanes == 0).lower()]
        bounds, op = f"{{in_bounds = [{commas(fits)}]}}", self.arithmetic()

        def write(column: str, target: str) -> str:
            at = commas([*[self.constant(0)] * len(rows), column])
            text = f"vector.transfer_read {source.name}[{at}], {self.scalar()} {bounds}"
            text += f" : {source.type}, {vector}"
            read = self.value(text, lambda array, j: array[..., j : j + lanes], source.name, column)
            new = self.value(f"{op} {read}, {read} : {vector}", operation_of(op), read, read)

            def meaning(array: Any, values: Any, j: int) -> Any:
                return updated(array, (..., slice(j, j + lanes)), values)

            text = f"vector.transfer_write {new}, {target}[{at}] {bounds} : {vector}, {room.type}"
            return self.value(text, meaning, target, new, column)

        if lanes == columns:
            return replace(room, name=write(self.constant(0), room.name))
        step = lanes * (1 + (may_skip and self.chance(40)))
        (name,) = self._stepping(columns, step, [room], lambda j, old: [write(j, old[0].name)])
        return replace(room, name=name)

    def _stepping(
        self,
        size: int,
        step: int,
        initial: list[Tensor],
        body: Callable[[str, list[Tensor]], list[str]],
    ) -> list[str]:
        counter, carried = self.name("%i"), [replace(each, name=self.name()) for each in initial]
        pairs = commas(
            [f"{new.name} = {old.name}" for new, old in zip(carried, initial, strict=True)]
        )
        types, (low, high, by) = (
            commas([e.type for e in initial]),
            map(self.constant, (0, size, step)),
        )
        header = f"scf.for {counter} = {low} to {high} step {by} iter_args({pairs}) -> ({types}) {{"
        results = self.values(header, len(initial))
        with self.region(), self.scope():
            arguments = [counter, *(each.name for each in carried)]
            block = self.recorded(arguments, lambda: body(counter, carried))
            self.line(f"scf.yield {commas(block.results)} : {types}")
        self.line("}")

        def run(frame: Frame) -> list[Any]:
            values = frame.read([each.name for each in initial])
            for number in range(0, size, step):
                values = block.run(frame, number, *values)
            return values

        self.means(results, run)
        return results

    def _for(self, size: int, step: int, initial: list[Tensor], body: TileBody) -> list[str]:
        def insert_tiles(counter: str, carried: list[Tensor]) -> list[str]:
            pairs = zip(body(counter, carried), carried, strict=True)
            return [self.paste(tile, whole, band).name for (tile, band), whole in pairs]

        return self._stepping(size, step, initial, insert_tiles)

    def _forall(self, size: int, step: int, initial: list[Tensor], body: TileBody) -> list[str]:
        counter, shared = self.name("%i"), [replace(each, name=self.name()) for each in initial]
        pairs = commas(
            [f"{new.name} = {old.name}" for new, old in zip(shared, initial, strict=True)]
        )
        is_normalized = self.chance(40)
        counts = range(-(-size // step)) if is_normalized else range(0, size, step)
        bounds = f"in ({len(counts)})" if is_normalized else f"= (0) to ({size}) step ({step})"
        outputs = f"shared_outs({pairs}) -> ({commas([each.type for each in initial])})"
        results = self.values(f"scf.forall ({counter}) {bounds} {outputs} {{", len(initial))
        tiles: list[tuple[Tensor, Band]] = []

        def write() -> list[str]:
            start = self.index("apply", f"i * {step}", counter) if is_normalized else counter
            tiles.extend(body(start, shared))
            return []

        with self.region(), self.scope(), self.concurrently():
            block = self.recorded([counter, *(each.name for each in shared)], write)
            self.line("scf.forall.in_parallel {")
            for (tile, band), whole in zip(tiles, shared, strict=True):
                insert = f"{tile.name} into {whole.name}{self.spell(band, whole)}"
                self.line(
                    f"  tensor.parallel_insert_slice {insert} : {tile.type} into {whole.type}"
                )
            self.line("}")
        self.line("}")

        def run(frame: Frame) -> list[Any]:
            values = starts = frame.read([each.name for each in initial])
            for number in counts:
                block.run(frame, number, *starts)
                values = [
                    updated(whole, band.places(frame), frame[tile.name])
                    for whole, (tile, band) in zip(values, tiles, strict=True)
                ]
            return values

        self.means(results, run)
        return results
