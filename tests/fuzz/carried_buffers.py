"""Loops that carry a buffer, and clone it or change its size in each iteration."""

from __future__ import annotations

from .buffer_ops import Statement
from .nests import NestWriter
from .views import MemRef, View
from .writer import Index, commas

# A size from the last one. None of them reaches 0.
_BOUNDED = {
    "affine.apply affine_map<(n) -> (n)>": 2,
    "affine.apply affine_map<(n) -> (n ceildiv 2)>": 4,
    "affine.max affine_map<(n) -> (n - 1, 1)>": 1,
    "affine.min affine_map<(n) -> (n + 2, 7)>": 3,
}
_UNBOUNDED = (
    "affine.apply affine_map<(n) -> (n + 1)>",
    "affine.apply affine_map<(n) -> (n * 2 - 1)>",
    "affine.apply affine_map<(n) -> (n * 5 floordiv 4 + 1)>",
)


class CarriedBufferWriter(NestWriter):
    def statement_weights(self) -> dict[Statement, int]:
        loops = {self.carry_a_clone: 8, self.carry_and_resize: 6} if self.nesting < 2 else {}
        return super().statement_weights() | loops

    def carry_a_clone(self) -> None:
        shape = self.some_shape()
        type_ = MemRef(self.element, self.some_sizes(shape))
        first = self._produce(shape, type_)
        self.forget(first)

        def body(counter: Index, carried: list[str]) -> list[str]:
            with self.scope():
                self.indices.append(counter)
                current = View(carried[0], type_, (self.new_place(shape),))
                self.wrote(current)
                following = self._clone_of(current)
                self._update(following, current)
                self.free(current)
            return [following.name]

        (name,) = self.loop(self.trip_count(), [first.name], [type_], body)
        places = (*first.places, self.new_place(shape))
        self.owned.append(last := self.add(View(name, type_, places), readable=True))
        if not self.frees and self.chance(25):
            self.observe(first)
        self.use(last)

    def _clone_of(self, current: View) -> View:
        if self.chance(25):
            name = self.value(f"bufferization.clone {current} to {current.type}")
            clone = View(name, current.type, (self.new_place(current.shape),))
            self.wrote(clone)
            return clone
        clone = self.allocate(current.shape, current.type.sizes, "handed on")
        self.views.remove(clone)
        self.copy(current, clone)
        return clone

    def _update(self, clone: View, old: View) -> None:
        def first_of(view: View) -> str:
            at = self.position(view.shape)
            return self.value(f"memref.load {view.name}[{at}] : {view.type}")

        def store(element: str, view: View) -> None:
            self.line(
                f"memref.store {element}, {view.name}[{self.position(view.shape)}] : {view.type}"
            )

        kind = self.weighted(
            {"store": 5, "all": 2, "reads the old one": 3, "writes the old one": 1}
        )
        if kind == "all":
            self.apply(clone, clone, self.one_of([clone, old]))
            return
        store(self.combine([first_of(self.one_of([clone, old]))]), clone)
        if kind == "reads the old one":
            self.apply(clone, clone, old)
        elif kind == "writes the old one":
            store(self.scalar(), old)

    def carry_and_resize(self) -> None:
        shape = self.some_shape()
        type_ = MemRef(self.element, (None,) * len(shape))
        first = self._produce(shape, type_ if self.chance(50) else MemRef(self.element, shape))
        first = self.cast(first, type_)
        self.forget(first)
        resizings = [self.weighted(_BOUNDED) for _ in shape]
        if self.chance(25):
            resizings[self.below(len(shape))] = self.one_of(_UNBOUNDED)

        def body(_: Index, carried: list[str]) -> list[str]:
            old = self._sizes_of(carried[0], type_)
            new = [self._resized(how, size) for how, size in zip(resizings, old, strict=True)]
            following = self.value(f"memref.alloc({commas(new)}) : {type_}")
            self._wrap_around(following, type_, carried[0], type_, old)
            if self.frees:
                self.line(f"memref.dealloc {carried[0]} : {type_}")
            return [following]

        (last,) = self.loop(self.trip_count(), [first.name], [type_], body)
        target, sizes = self.destination(shape), self._sizes_of(last, type_)
        self._wrap_around(target.name, target.type, last, type_, sizes)
        if self.frees:
            self.line(f"memref.dealloc {last} : {type_}")
        self.scalars.append(self.combine([self.as_element(self.one_of(sizes)), self.scalars[-1]]))
        self.wrote(target)
        self.use(target)

    def _sizes_of(self, name: str, type_: MemRef) -> list[str]:
        axes = map(self.constant, range(len(type_.sizes)))
        return [self.value(f"memref.dim {name}, {axis} : {type_}") for axis in axes]

    def _resized(self, how: str, size: str) -> str:
        if "ceildiv" in how and self.chance(60):
            return self.value(f"arith.ceildivui {size}, {self.constant(2)} : index")
        return self.value(f"{how}({size})")

    def _wrap_around(
        self, target: str, target_type: MemRef, source: str, type_: MemRef, sizes: list[str]
    ) -> None:
        """Fill the target from both ends of the source, whatever their sizes."""

        def payload(_: list[str]) -> str:
            forward, backward = [], []
            for axis, size in enumerate(sizes):
                counter = self.value(f"linalg.index {axis} : index")
                forward.append(self.value(f"arith.remui {counter}, {size} : index"))
                rest = self.value(f"arith.subi {size}, {forward[-1]} : index")
                backward.append(self.value(f"arith.subi {rest}, {self.constant(1)} : index"))
            loads = (f"memref.load {source}[{commas(at)}] : {type_}" for at in (forward, backward))
            return self.combine([*map(self.value, loads), self.position_in_loops(len(sizes))])

        output = target, target_type, commas("ij"[: len(sizes)])
        self.generic([], output, ["parallel"] * len(sizes), payload)
