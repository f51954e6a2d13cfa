"""Allocations and views, and the record of what is initialized and what must be freed."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import product

import numpy as np

from .flow import FlowWriter
from .views import MemRef, Place, View, coincide, distinct, may_overlap, plus, times, whole_storage
from .writer import Module, Shape, Sizes, commas, fits


class MemoryWriter(FlowWriter):
    def __init__(self, module: Module, shapes: Sequence[Shape], frees: bool, dynamic: int) -> None:
        """`dynamic` is the percentage of sizes that types leave open."""
        super().__init__(module)
        self.shapes, self.frees, self.dynamic = shapes, frees, dynamic
        self.views: list[View] = []
        self.owned: list[View] = []  # What the current block has to free.
        self.initialized: set[int | View] = set()
        self.entangled: set[int] = set()
        self.unreturnable: set[int] = set()

    @contextmanager
    def scope(self) -> Iterator[None]:
        views, owned = list(self.views), self.owned
        self.owned = []
        with super().scope():
            yield
            self.free_all()
        self.views, self.owned = views, owned

    def is_readable(self, view: View) -> bool:
        return view in self.initialized or view.cells <= self.initialized

    def wrote(self, view: View) -> None:
        self.initialized.add(view)
        if len(view.places) == 1:
            self.initialized |= view.cells

    def overlap(self, first: View, second: View) -> bool:
        return may_overlap(first, second, self.entangled)

    def new_place(self, shape: Shape) -> Place:
        return whole_storage(next(self.module.numbers), shape)

    def add(self, view: View, readable: bool = False) -> View:
        self.views.append(view)
        if readable:
            self.initialized.add(view)
        return view

    def some_sizes(self, shape: Shape) -> Sizes:
        return tuple(None if self.chance(self.dynamic) else size for size in shape)

    def size(self, number: int) -> str:
        axes = [
            (view, axis)
            for view in self.views
            for axis, size in enumerate(view.shape)
            if size == number and view.type.sizes[axis] is None
        ]
        if axes and self.chance(70):
            view, axis = self.one_of(axes)
            return self.value(f"memref.dim {view.name}, {self.constant(axis)} : {view.type}")
        if self.chance(15):  # It seems to depend on data.
            choices = [self.recent(self.conditions), self.computed(number), self.constant(number)]
            return self.value(f"arith.select {commas(choices)} : index")
        return self.computed(number)

    def allocate(
        self,
        shape: Shape,
        sizes: Sizes | None = None,
        kind: str | None = None,
        aligned: bool = False,
    ) -> View:
        """Of the kinds, "handed on" is an alloc that the current block does not free."""
        type_ = MemRef(self.element, sizes or self.some_sizes(shape))
        kind = kind or self.weighted({"alloc": 5, "alloca": 1})
        dynamic = [self.size(n) for n, size in zip(shape, type_.sizes, strict=True) if size is None]
        op = "memref.alloca" if kind == "alloca" else "memref.alloc"
        hint = " {alignment = 64 : i64}" if aligned or self.chance(15) else ""
        name = self.value(f"{op}({commas(dynamic)}){hint} : {type_}")
        view = self.add(View(name, type_, (self.new_place(shape),)))
        if kind == "alloca":
            self.unreturnable |= view.storages
        elif kind == "alloc":
            self.owned.append(view)
        return view

    def free(self, handle: View) -> None:
        if self.frees:
            self.line(f"memref.dealloc {handle}")
            self.forget(handle)

    def forget(self, handle: View) -> None:
        self.views = [view for view in self.views if not view.storages & handle.storages]

    def free_all(self, kept: Sequence[View] = ()) -> None:
        for handle in self.owned:
            if not any(handle.storages & view.storages for view in kept):
                self.free(handle)

    def find(self, shape: Shape, suits: Callable[[View], bool]) -> View | None:
        """A view of that shape that suits, if need be a new window on a larger one."""
        whole = [view for view in self.views if view.shape == shape and suits(view)]
        if whole and self.chance(75):
            return self.recent(whole)
        larger = [view for view in self.views if view.shape != shape and fits(shape, view.shape)]
        for _ in range(3 if larger else 0):
            window, write = self._plan_window(self.recent(larger), shape)
            if suits(window):
                write()
                return self.add(window)
        return self.recent(whole) if whole else None

    def destination(self, shape: Shape, *sources: View) -> View:
        found = self.find(
            shape, lambda view: view.writable and not any(self.overlap(view, s) for s in sources)
        )
        return found or self.allocate(shape)

    def source(self, shape: Shape, target: View | None = None, elementwise: bool = False) -> View:
        """Something that an op that writes `target` may read."""

        def suits(view: View) -> bool:
            return self.is_readable(view) and (
                target is None
                or not self.overlap(view, target)
                or (elementwise and coincide(view, target))
            )

        found = self.find(shape, suits)
        if found is None:
            found = self.allocate(shape)
            self.number_elements(found)
        return found

    def number_elements(self, target: View) -> None:
        """Unlike a fill, this shows when elements change places."""

        def payload(_: list[str]) -> str:
            return self.combine([self.position_in_loops(len(target.shape))])

        rank = len(target.shape)
        output = target.name, target.type, commas("ij"[:rank])
        self.generic([], output, ["parallel"] * rank, payload)
        self.wrote(target)

    def cast(self, view: View, type_: MemRef) -> View:
        if view.type == type_:
            return view
        name = self.value(f"memref.cast {view} to {type_}")
        return self.add(replace(view, name=name, type=type_), self.is_readable(view))

    def common_type(self, types: Sequence[MemRef]) -> MemRef:
        if len({type_.layout for type_ in types}) == 1:
            return types[0]
        return types[0].with_any_layout()

    def merged(self, name: str, type_: MemRef, views: Sequence[View]) -> View:
        places = distinct([place for view in views for place in view.places])
        return View(name, type_, places, all(view.writable for view in views))

    def row(self, parent: View, counter: str, places: tuple[Place, ...]) -> View:
        """The row or, of a vector, the pair of elements that belongs to one iteration."""
        type_ = parent.type
        if len(parent.shape) == 2:
            window = f"[{counter}, 0] [1, {parent.shape[1]}] [1, 1]"
        else:
            start = self.value(f"affine.apply affine_map<(i) -> (2 * i)>({counter})")
            window = f"[{start}] [2] [1]"
        row_type = type_.strided(places[0].shape, type_.strides[-1:], None)
        name = self.value(f"memref.subview {parent.name}{window} : {type_} to {row_type}")
        row = replace(parent, name=name, type=row_type, places=places)
        return self.add(row, self.is_readable(parent))

    def _plan_window(self, parent: View, shape: Shape) -> tuple[View, Callable[[], None]]:
        """The window, and a function that writes its subview."""
        extents = list(shape)
        dropped = None
        if len(shape) < len(parent.shape):
            dropped = self.one_of([axis for axis in (0, 1) if parent.shape[1 - axis] >= shape[0]])
            extents.insert(dropped, 1)
        offset, strides, starts, steps = parent.type.offset, [], [], []
        slices: list[Sequence[int | slice]] = []
        for axis, extent in enumerate(extents):
            room = parent.shape[axis]
            step = 2 if 1 < 2 * extent - 1 <= room and self.chance(25) else 1
            fixed, start = self.offset(room - 1 - step * (extent - 1))
            offset = plus(offset, times(fixed, parent.type.strides[axis]))
            starts.append(start.name)
            steps.append(step)
            if axis == dropped:
                slices.append(list(start.values))
            else:
                strides.append(times(step, parent.type.strides[axis]))
                slices.append([slice(at, at + step * extent, step) for at in start.values])
        places = distinct([place[at] for place in parent.places for at in product(*slices)])
        type_ = parent.type.strided(self.some_sizes(shape), tuple(strides), offset)
        window = replace(parent, name=self.name(), type=type_, places=places)
        if self.is_readable(parent):
            self.initialized.add(window)

        def write() -> None:
            sizes = [size or self.size(n) for n, size in zip(shape, type_.sizes, strict=True)]
            if dropped is not None:
                sizes.insert(dropped, 1)
            self.line(
                f"{window.name} = memref.subview {parent.name}[{commas(starts)}] "
                f"[{commas(sizes)}] [{commas(steps)}] : {parent.type} to {type_}"
            )

        return window, write

    def derive(self, parent: View, op: str, type_: MemRef, move: Callable[[Place], Place]) -> View:
        places = tuple(move(place) for place in parent.places)
        view = replace(parent, name=self.value(op), type=type_, places=places)
        return self.add(view, self.is_readable(parent))

    def make_view(self, parent: View | None = None) -> View:
        """Another name for some of the parent's memory, or the parent if the op drawn cannot."""
        parent = parent or self.recent(self.views)
        make = self.weighted(
            {
                self._window: 3,
                self._cast: 2,
                self._reshape: 4,
                self._transpose: 1,
                self._reinterpret: 1,
                self._select: 2,
                self._through_memory: 1,
            }
        )
        return make(parent) or parent

    def _window(self, parent: View) -> View | None:
        shapes = [shape for shape in self.shapes if fits(shape, parent.shape)]
        if not shapes:
            return None
        window, write = self._plan_window(parent, self.one_of(shapes))
        write()
        return self.add(window)

    def _cast(self, parent: View) -> View:
        sizes = parent.shape if self.chance(50) else (None, *parent.shape[1:])
        type_ = replace(parent.type, sizes=sizes)
        return self.cast(parent, type_.with_any_layout() if self.chance(50) else type_)

    def _reshape(self, parent: View) -> View | None:
        old, total = parent.type, math.prod(parent.shape)
        shapes = [shape for shape in self.shapes if math.prod(shape) == total]
        shape = self.one_of(shapes or [(total,)])
        if shape == parent.shape:
            shape = (total,) if len(shape) == 2 else (2, total // 2)
        if not old.is_static or math.prod(shape) != total or min(shape) < 2:
            return None
        new = MemRef(self.element, shape)
        if old.layout is None and (len(shape) == len(parent.shape) or self.chance(15)):
            holder = f"memref<{len(shape)}xindex>"
            sizes = self.value(f"memref.alloca() : {holder}")
            for axis, size in enumerate(shape):
                at = f"{sizes}[{self.constant(axis)}]"
                self.line(f"memref.store {self.constant(size)}, {at} : {holder}")
            op = f"memref.reshape {parent.name}({sizes}) : ({old}, {holder}) -> {new}"
        elif len(shape) > len(parent.shape):
            if old.layout:
                strides = times(old.strides[0], shape[1]), old.strides[0]
                new = old.strided(shape, strides, old.offset)
            groups = f"[[0, 1]] output_shape [{commas(shape)}]"
            op = f"memref.expand_shape {parent.name} {groups} : {old} into {new}"
        elif len(shape) < len(parent.shape) and old.strides == (parent.shape[1], 1):
            if old.layout and old.offset == 0:
                return None
            new = old.strided(shape, (1,), old.offset)
            op = f"memref.collapse_shape {parent.name} [[0, 1]] : {old} into {new}"
        else:
            return None
        return self.derive(parent, op, new, lambda place: place.reshape(shape))

    def _transpose(self, parent: View) -> View | None:
        if len(parent.shape) != 2:
            return None
        old = parent.type
        new = old.strided(old.sizes[::-1], old.strides[::-1], old.offset)
        op = f"memref.transpose {parent.name} (i, j) -> (j, i) : {old} to {new}"
        return self.derive(parent, op, new, np.transpose)

    def _reinterpret(self, parent: View) -> View | None:
        shape, total = self.one_of(self.shapes), math.prod(parent.shape)
        if parent.type.layout or math.prod(shape) > total:
            return None
        strides = (1,) if len(shape) == 1 else self.one_of([(shape[1], 1), (1, shape[0])])
        offset = self.below(total - math.prod(shape) + 1)
        new = parent.type.strided(shape, strides, offset)
        op = (
            f"memref.reinterpret_cast {parent.name} to offset: [{offset}], "
            f"sizes: [{commas(shape)}], strides: [{commas(strides)}] : {parent.type} to {new}"
        )
        positions = offset + np.tensordot(strides, np.indices(shape), 1)
        return self.derive(parent, op, new, lambda place: place.ravel()[positions])

    def _select(self, first: View) -> View | None:
        second = self.find(first.shape, lambda view: view is not first)
        if second is None:
            return None
        type_ = self.common_type([first.type, second.type])
        names = [self.cast(view, type_).name for view in (first, second)]
        name = self.value(f"arith.select {self.recent(self.conditions)}, {commas(names)} : {type_}")
        readable = self.is_readable(first) and self.is_readable(second)
        return self.add(self.merged(name, type_, [first, second]), readable)

    def _through_memory(self, parent: View) -> View:
        """Its address is stored, and found again."""
        holder = f"memref<{parent.type}>"
        box = self.value(f"memref.alloca() : {holder}")
        self.line(f"memref.store {parent.name}, {box}[] : {holder}")
        self.unreturnable |= parent.storages
        return self.derive(parent, f"memref.load {box}[] : {holder}", parent.type, np.asarray)

    def carve_from_bytes(self) -> None:
        """Two views of one byte buffer, which may overlap."""
        shape, width = self.one_of(self.shapes), int(self.element[1:]) // 8
        total = math.prod(shape)
        pool_type = MemRef("i8", (2 * total * width,))
        memory = self.new_place((2 * total,))
        pool = View(self.value(f"memref.alloc() : {pool_type}"), pool_type, (memory,))
        self.owned.append(pool)
        self.unreturnable |= pool.storages
        type_ = MemRef(self.element, shape)
        for start in (0, self.one_of([total, total // 2, 0])):
            shift = self.constant(start * width)
            name = self.value(f"memref.view {pool.name}[{shift}][] : {pool_type} to {type_}")
            self.add(View(name, type_, (memory[start : start + total].reshape(shape),)))
