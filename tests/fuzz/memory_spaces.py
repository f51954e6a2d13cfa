"""Temporaries in other memory spaces, and relays through a third one."""

from __future__ import annotations

from functools import partial

from .buffer_ops import BufferWriter, Statement
from .nests import NestWriter
from .views import MemRef, View
from .writer import Shape, commas


class MemorySpaceWriter(NestWriter):
    def statement_weights(self) -> dict[Statement, int]:
        return super().statement_weights() | {self.relay: 10, self.compute_in_other_spaces: 5}

    def allocate_in(self, space: int, shape: Shape) -> View:
        """No other statement finds it, since windows and casts assume the default space."""
        type_ = MemRef(self.element, self.some_sizes(shape), space=space)
        dynamic = [self.size(n) for n, size in zip(shape, type_.sizes, strict=True) if size is None]
        name = self.value(f"memref.alloc({commas(dynamic)}) : {type_}")
        buffer = View(name, type_, (self.new_place(shape),))
        if self.chance(50):
            self.owned.append(buffer)
        return buffer

    def relay(self) -> None:
        source = self.source(self.some_shape())
        spaces = self.one_of([(1, 2), (1, 2), (2, 1), (1, 1), (0, 1), (1, 2, 3)])
        stops = [source]
        copy = self.copy if self.chance(25) else partial(BufferWriter.copy, self)
        for space in spaces:
            stops.append(self.allocate_in(space, source.shape))
            copy(stops[-2], stops[-1])
            if self.chance(60):
                self.disturb(self.one_of([source, *stops]))
        self.apply(stops[-1], stops[-1])
        if self.chance(30):  # And back the same way.
            copy(stops[-1], stops[-2])
            stops.pop()
        target = self.destination(source.shape)
        if self.chance(10):
            self.observe(stops[1])
        copy(stops[-1], target)
        self.use(target)

    def compute_in_other_spaces(self) -> None:
        """Some of the temporaries are live at once, and some could share bytes."""
        buffers = [self.source(self.some_shape())]
        shape = buffers[0].shape
        for _ in range(2 + self.below(3)):
            following, axes = (
                self.allocate_in(self.one_of([1, 1, 2, 0]), shape),
                self.axes_over(shape),
            )
            at = [axis.counter for axis in axes]
            with self.nest(axes, True):
                moved = self.read(buffers[-1], self.elsewhere(at, shape))
                self.write(
                    self.combine([moved, self.read(self.recent(buffers), at)]), following, at
                )
            self.wrote(following)
            buffers.append(following)
        self.copy(buffers[-1], target := self.destination(shape))
        self.use(target)
