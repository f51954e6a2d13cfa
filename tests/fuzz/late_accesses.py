"""Transfers and tasks, which use their buffers at any time between a start and a wait."""

from __future__ import annotations

import math
from collections.abc import Callable

from .buffer_ops import Statement
from .memory_spaces import MemorySpaceWriter
from .views import View
from .writer import Shape

Wait = Callable[[], object]
_TAG = "memref<2xi32>"


class LateAccessWriter(MemorySpaceWriter):
    def statement_weights(self) -> dict[Statement, int]:
        late = {self.fetch_late: 5, self.send_late: 5, self.fetch_ahead: 2}
        return super().statement_weights() | late

    def _contiguous(self, shape: Shape, is_written: bool) -> View:
        def suits(view: View) -> bool:
            is_usable = view.writable or not is_written
            return view.type.layout is None and self.is_readable(view) and is_usable

        found = self.find(shape, suits) if self.chance(70) else None
        if found is None:
            self.copy(self.source(shape), found := self.allocate(shape))
        return found

    def fetch_late(self) -> None:
        """The temporary could be its final target, but for what happens to that meanwhile."""
        source = self._contiguous(self.some_shape(), is_written=False)
        target = self.destination(source.shape, source)
        temporary = self.allocate_in(self.one_of([0, 0, 1]), source.shape)
        wait = self._start(source, temporary)
        self._meanwhile(target)
        wait()
        self.copy(temporary, target) if self.chance(60) else self.apply(target, temporary)
        self.wrote(target)
        self.use(target)

    def send_late(self) -> None:
        """The temporary could be its source, but for what happens to that meanwhile."""
        target = self._contiguous(self.some_shape(), is_written=True)
        source = self.source(target.shape, target)
        temporary = self.allocate_in(self.one_of([0, 0, 1]), target.shape)
        self.copy(source, temporary) if self.chance(70) else self.apply(temporary, source)
        wait = self._start(temporary, target)
        self._meanwhile(source)
        wait()
        self.use(target)

    def _meanwhile(self, bystander: View) -> None:
        self.disturb(bystander)
        if self.chance(50):  # A workspace must not give it the bytes that are in flight.
            self.number_elements(other := self.allocate_in(self.below(2), bystander.shape))
            self.observe(other)

    def _start(self, source: View, target: View) -> Wait:
        wait = self.one_of([self._start_dma, self._start_dma, self._start_task])(source, target)
        self.wrote(target)
        return wait

    def _start_task(self, source: View, target: View) -> Wait:
        token = self.value("async.execute {")
        with self.region(), self.scope(), self.concurrently():
            self.copy(source, target) if self.chance(50) else self.apply(target, source)
        self.line("async.yield }")
        if self.chance(25):  # The wait is for a task that follows this one.
            token = self.value(f"async.execute [{token}] {{ async.yield }}")
        return lambda: self.line(f"async.await {token} : !async.token")

    def _start_dma(self, source: View, target: View) -> Wait:
        total, kind = math.prod(source.shape), self.weighted({"all": 4, "part": 1, "strided": 1})
        count = total if kind == "all" else (total + 1) // 2
        if kind != "all":
            self.initialize(target)
        strides = f", {self.constants([2, 1])}" if kind == "strided" else ""
        tag = self.value(f"memref.{self.one_of(['alloc', 'alloca'])}() : {_TAG}")
        slot = f"{tag}[{self.constant(self.below(2))}]"
        origin = self.constants([0] * len(source.shape))
        ends = f"{source.name}[{origin}], {target.name}[{origin}]"
        dialect, length = self.one_of(["memref", "affine"]), self.constant(count)
        rest = f"{length}, {slot}" if dialect == "memref" else f"{slot}, {length}"
        types = f"{source.type}, {target.type}, {_TAG}"
        self.line(f"{dialect}.dma_start {ends}, {rest}{strides} : {types}")
        return lambda: self.line(f"{dialect}.dma_wait {slot}, {length} : {_TAG}")

    def fetch_ahead(self) -> None:
        """Each iteration waits for the transfer that the one before it started."""
        source = self._contiguous(self.some_shape(), is_written=False)
        target = self.destination(source.shape, source)
        self.initialize(target)
        landing = self.allocate_in(self.below(2), source.shape)
        tag = f"{self.value(f'memref.alloca() : {_TAG}')}[{self.constant(0)}]"
        origin, count = (
            self.constants([0] * len(source.shape)),
            self.constant(math.prod(source.shape)),
        )
        start = (
            f"memref.dma_start {source.name}[{origin}], {landing.name}[{origin}], {count}, {tag}"
            f" : {source.type}, {landing.type}, {_TAG}"
        )
        wait = f"memref.dma_wait {tag}, {count} : {_TAG}"

        def body(*_: object) -> list[str]:
            with self.scope():
                self.line(wait)
                self.copy(landing, staged := self.allocate_in(0, source.shape))
                self.line(start)
                self.apply(target, target, staged)
                self._meanwhile(target)
            return []

        self.line(start)
        self.loop(self.trip_count(), [], [], body)
        self.line(wait)
        self.use(target)
