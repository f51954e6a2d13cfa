"""Branches and loops on buffers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from .buffer_ops import Statement
from .odd_buffers import OddBufferWriter
from .views import MemRef, View, distinct
from .writer import Index

_DEEPEST = 2


class ControlWriter(OddBufferWriter):
    has_control_flow = False

    def statement_weights(self) -> dict[Statement, int]:
        weights = super().statement_weights()
        if self.has_control_flow and self.nesting < _DEEPEST:
            weights |= {
                self.choose_path: 5,
                self.choose_buffer: 4,
                self.repeat: 5,
                self.rotate_buffers: 2,
                self.replace_each_iteration: 3,
                self.write_tiles: 4,
                self.compute_in_a_task: 2,
            }
        if not self.is_concurrent:
            weights[self.print_something] = 1
        return weights

    def _block(self, least: int = 1) -> None:
        self.budget = max(self.budget, least)
        self.statements(least + self.below(2))

    def choose_path(self) -> None:
        before, after = self.initialized, []

        def arm(number: int) -> list[str]:
            self.initialized = set(before)
            with self.scope():
                if number == 0 and self.chance(40):
                    self.copy_somewhere()
                elif number == 0 or self.chance(50):
                    self._block()
            after.append(self.initialized)
            return []

        self.branch([], arm)
        self.initialized = after[0] & after[1]

    def choose_buffer(self) -> None:
        """Each arm yields a new buffer or an old one. Only a program that leaks can mix them."""
        shape = self.some_shape()
        is_new = [self.chance(60)] * 2 if self.frees else [self.chance(60), self.chance(60)]
        old = [None if new else self.source(shape) for new in is_new]
        plain = MemRef(self.element, self.some_sizes(shape))
        type_ = self.common_type([view.type if view else plain for view in old])
        before, after, yielded = self.initialized, [], []

        def arm(number: int) -> list[str]:
            self.initialized = set(before)
            with self.scope():
                view = old[number] or self._produce(shape, plain)
                self._block(least=0)
                yielded.append(self.cast(view, type_))
            after.append(self.initialized)
            return [yielded[-1].name]

        (name,) = self.branch([type_], arm)
        self.initialized = after[0] & after[1]
        result = self.add(self.merged(name, type_, yielded), readable=True)
        if all(is_new):
            self.owned.append(result)
        self.use(result)

    def _produce(self, shape: tuple[int, ...], type_: MemRef) -> View:
        view = self.allocate(shape, type_.sizes, "handed on")
        self.compute(view)
        return view

    def repeat(self) -> None:
        trips, before = self.trip_count(), set(self.initialized)

        def body(counter: Index, carried: list[str]) -> list[str]:
            with self.scope():
                self.indices.append(counter)
                self.scalars += carried
                self._block()
                return [self.combine([self.scalars[-1], carried[0]])] if carried else []

        sums = [self.scalar()] if self.chance(30) else []
        results = self.loop(trips, sums, [self.element] * len(sums), body)
        self.scalars += results
        if 0 in trips.values:
            self.initialized = before

    def rotate_buffers(self) -> None:
        first = self.find(self.some_shape(), lambda view: view.writable and self.is_readable(view))
        if first is None:
            return
        second = self.destination(first.shape, first)
        if not self.is_readable(second):
            self.compute(second)
        type_ = self.common_type([first.type, second.type])
        pair, before = self.name(), set(self.initialized)

        def sides(names: list[str]) -> list[View]:
            views = [self.merged(name, type_, [first, second]) for name in names]
            return [self.add(replace(v, side=(pair, at)), True) for at, v in enumerate(views)]

        def body(counter: Index, carried: list[str]) -> list[str]:
            with self.scope():
                self.indices.append(counter)
                current, following = sides(carried)
                self.elementwise(following, current)
                self._block(least=0)
            return carried[::-1]

        initial = [self.cast(view, type_).name for view in (first, second)]
        results = self.loop(self.trip_count(), initial, [type_] * 2, body)
        self.initialized = before
        self.use(sides(results)[0])

    def replace_each_iteration(self) -> None:
        """What a loop that carries a tensor becomes."""
        shape = self.some_shape()
        type_ = MemRef(self.element, self.some_sizes(shape))
        first = self._produce(shape, type_)
        if self.frees:
            self.forget(first)
        earlier = View("", type_, (self.new_place(shape),))
        before = set(self.initialized)

        def body(counter: Index, carried: list[str]) -> list[str]:
            with self.scope():
                self.indices.append(counter)
                current = self.add(self.merged(carried[0], type_, [first, earlier]), True)
                following = self.allocate(shape, type_.sizes, "handed on")
                if self.chance(50):
                    self.elementwise(following, current)
                else:
                    self.compute(following)
                self._block(least=0)
                self.free(current)
            return [following.name]

        (name,) = self.loop(self.trip_count(), [first.name], [type_], body)
        self.initialized = before
        last = self.add(self.merged(name, type_, [first, earlier]), readable=True)
        self.owned.append(last)
        self.use(last)

    def write_tiles(self) -> None:
        """Each iteration writes its own part of one buffer, so they may run in parallel."""
        target = self.destination(self.some_shape())
        if len(target.shape) == 1 and target.shape[0] % 2:
            return
        width = target.shape[1] if len(target.shape) == 2 else 2
        tiles = [tile for place in target.places for tile in place.reshape(-1, width)]
        trips = len(tiles) // len(target.places)
        in_parallel = self.chance(50)

        def body(counter: Index, _: list[str]) -> list[str]:
            with self._apart_from(target) if in_parallel else self.scope():
                self.indices.append(counter)
                places = (self.new_place((width,)),) if in_parallel else distinct(tiles)
                tile = self.row(target, counter.name, places)
                if self.chance(70):
                    temporary = self.allocate(tile.shape)
                    self.compute(temporary)
                    self.copy(temporary, tile)
                else:
                    self.compute(tile)
                self._block(least=0)
            return []

        if in_parallel:
            self.parallel_loop(trips, lambda counter: body(counter, []))
        else:
            self.loop(Index(self.constant(trips), (trips,)), [], [], body)
        self.wrote(target)

    @contextmanager
    def _apart_from(self, target: View) -> Iterator[None]:
        """Others are writing `target`. So it is hidden, and all else is only read."""
        with self.scope():
            shared = [view for view in self.views if not self.overlap(view, target)]
            self.views = []
            for view in shared:
                self.add(replace(view, writable=False), self.is_readable(view))
            if not self.views:
                self.source(target.shape)
            yield

    def compute_in_a_task(self) -> None:
        target = self.destination(self.some_shape())

        def body() -> str:
            with self._apart_from(target):
                self.compute(temporary := self.allocate(target.shape))
                self.copy(temporary, target)
                self.load()
                return self.scalars[-1]

        def meanwhile() -> None:
            with self._apart_from(target):
                self._block()

        self.scalars.append(self.task(body, meanwhile))
