"""Tiled loops on buffers, whose intermediate tiles are windows of one full-size allocation."""

from __future__ import annotations

from dataclasses import replace

from .buffer_ops import Statement
from .nests import NestWriter
from .views import View
from .writer import commas


class BufferTileWriter(NestWriter):
    def statement_weights(self) -> dict[Statement, int]:
        return super().statement_weights() | {self.tile_through_a_full_buffer: 10}

    def _tile(self, whole: View, axis: int, start: str, extent: int | str) -> View:
        def along(value: object, others: list[object]) -> list:
            return [value if at == axis else other for at, other in enumerate(others)]

        rank, old = len(whole.shape), whole.type
        sizes = along(extent if isinstance(extent, int) else None, list(whole.shape))
        type_ = old.strided(tuple(sizes), old.strides, None)
        parts = along(start, [0] * rank), along(extent, list(whole.shape)), [1] * rank
        window = " ".join(f"[{commas(part)}]" for part in parts)
        name = self.value(f"memref.subview {whole.name}{window} : {old} to {type_}")
        return replace(whole, name=name, type=type_)

    def tile_through_a_full_buffer(self) -> None:
        source = self.source(self.some_shape())
        target = self.destination(source.shape, source)
        full, axis = self.allocate(source.shape), self.below(len(source.shape))
        size = source.shape[axis]
        step = 1 + self.below(min(size, 3))
        kinds = {
            "private": 8,
            "previous tile": 2,
            "sliding": 2,
            "starts filled": 2,
            "read later": 2,
            "always the first": 2,
        }
        kind = self.weighted(kinds)
        # Sliding tiles overlap, and each adds to what the last one left.
        width = min(step + 1, size) if kind == "sliding" else step
        if kind in ("sliding", "starts filled") or (kind == "always the first" and self.chance(40)):
            self.initialize(full)

        for _ in range(1 + self.chance(25)):
            self._tiled_loop(kind, (source, full, target), axis, step, width)
        self.wrote(target)
        if kind == "read later":
            self.wrote(full)
            self.use(full)
        else:
            self.views.remove(full)
        self.use(target)

    def _tiled_loop(
        self, kind: str, buffers: tuple[View, View, View], axis: int, step: int, width: int
    ) -> None:
        source, full, target = buffers
        size = source.shape[axis]
        counter, (low, high, by) = self.name("%i"), map(self.constant, (0, size, step))
        if kind in ("private", "starts filled", "read later") and self.chance(40):
            self.line(f"scf.forall ({counter}) = (0) to ({size}) step ({step}) {{")
        else:
            self.line(f"scf.for {counter} = {low} to {high} step {by} {{")
        with self.region():
            extent: int | str = width
            if size % step or width != step:
                least = f"affine_map<(i) -> ({size} - i, {width})>({counter})"
                extent = self.value(f"affine.min {least}")
            given, out = (self._tile(view, axis, counter, extent) for view in (source, target))
            start = self.constant(0) if kind == "always the first" else counter
            middle = self._tile(full, axis, start, extent)
            self.apply(middle, given, *[middle] * (self.is_readable(full) and self.chance(75)))
            other = given
            if kind == "previous tile":
                back = self.value(f"affine.max affine_map<(i) -> (i - {step}, 0)>({counter})")
                other = self._tile(full, axis, back, extent)
            self._consume(out, middle, other)
        self.line("}")

    def _consume(self, out: View, middle: View, other: View) -> None:
        if self.chance(50):
            return self.apply(out, middle, other)
        if self.chance(25):
            return self.line(f"memref.copy {middle.name}, {out.name} : {middle.type} to {out.type}")

        # An op that reads the tile's first element cannot overwrite the tile.
        def payload(elements: list[str]) -> str:
            origin = self.constants([0] * len(middle.shape))
            first = self.value(f"memref.load {middle.name}[{origin}] : {middle.type}")
            return self.combine([*elements[:2], first])

        indexing = commas("ij"[: len(out.shape)])
        *inputs, output = ((view.name, view.type, indexing) for view in (middle, other, out))
        self.generic(inputs, output, ["parallel"] * len(out.shape), payload)
        return None
