"""Regions on tensors: those that choose, repeat, run at once, or run later."""

from __future__ import annotations

from typing import Any

from .meaning import Frame
from .tensor_ops import Maker, inserted
from .tensor_values import Tensor, Window
from .tensor_writes import PartialWriter
from .writer import Index, Shape

DEEPEST = 2


class RegionWriter(PartialWriter):
    has_control_flow = False

    @property
    def may_nest(self) -> bool:
        return self.has_control_flow and self.nesting < DEEPEST

    def makers(self) -> dict[Maker, int]:
        regions = {
            self._choose: 7,
            self._iterate: 7,
            self._tile: 5,
            self._generate: 2,
            self._work_in_a_body: 2,
            self._store_in_parallel: 2,
            self._beside_a_task: 2,
        }
        return super().makers() | (regions if self.may_nest else {})

    def compute(self, model: Tensor) -> Tensor:
        """Something of the model's type."""
        if self.chance(30):
            self.make(self.some_shape())
        if self.chance(5):
            self.guard()
        tensor = self.make(model.shape) if self.chance(75) else self.pick(model.shape)
        return self.cast(tensor, model.sizes)

    def _choose(self, shape: Shape) -> Tensor:
        models = [self.pick(shape) for _ in range(1 + self.chance(25))]

        def arm(_: int) -> list[str]:
            with self.scope():
                return [self.compute(model).name for model in models]

        names = self.branch([model.type for model in models], arm)
        return list(map(self.like, models, names))[-1]

    def _iterate(self, shape: Shape) -> Tensor:
        initial = [self.accumulator(shape) for _ in range(1 + self.chance(35))]

        def body(counter: Index, carried: list[str]) -> list[str]:
            with self.scope():
                self.indices.append(counter)
                list(map(self.like, initial, carried))
                return [self.compute(model).name for model in initial]

        names, types = [each.name for each in initial], [each.type for each in initial]
        return list(map(self.like, initial, self.loop(self.trip_count(), names, types, body)))[-1]

    def _tile(self, shape: Shape) -> Tensor | None:
        """Write every row, or every pair of a vector's elements, in its own iteration."""
        if len(shape) == 1 and shape[0] % 2:
            return None
        tile_shape, trips = (shape[1:], shape[0]) if len(shape) == 2 else ((2,), shape[0] // 2)
        updates = self.chance(50)
        whole = self.accumulator(shape) if updates else self.destination(shape)

        def write_tile(counter: Index, carried: Tensor) -> tuple[Tensor, Window]:
            if len(shape) == 2:
                window = Window([counter.name, "0"], (1, shape[1]), (1, shape[1]), (1, 1))
            else:
                double = f"affine.apply affine_map<(i) -> (2 * i)>({counter.name})"
                window = Window([self.value(double, lambda i: 2 * i, counter.name)], [2], [2], [1])
            with self.scope():
                self.indices.append(counter)
                old = self.take(carried, window, tile_shape, tile_shape)
                if not updates:
                    self.empties.append(self.tensors.pop())
                return self.compute(old), window

        def body(counter: Index, names: list[str]) -> list[str]:
            carried = Tensor(names[0], self.element, shape, whole.sizes)
            tile, window = write_tile(counter, carried)
            self.put(tile, carried, window)
            return [self.tensors.pop().name]

        if self.chance(50):
            bound = Index(self.constant(trips), (trips,))
            return self.like(whole, self.loop(bound, [whole.name], [whole.type], body)[0])
        counter = Index(self.name("%i"), tuple(range(trips)))
        shared = Tensor(self.name(), self.element, shape, whole.sizes)
        outputs = f"shared_outs({shared.name} = {whole.name}) -> ({whole.type})"
        name = self.value(f"scf.forall ({counter.name}) in ({trips}) {outputs} {{")
        written: list[Any] = []
        with self.region(), self.concurrently():
            block = self.recorded(
                [counter.name, shared.name],
                lambda: written.extend(write_tile(counter, shared)) or [],
            )
            tile, window = written
            insert = f"{tile.name} into {shared.name}{window} : {tile.type} into {whole.type}"
            self.line(f"scf.forall.in_parallel {{ tensor.parallel_insert_slice {insert} }}")
        self.line("}")

        def run(frame: Frame) -> list[Any]:
            result = frame[whole.name]
            for number in range(trips):
                block.run(frame, number, frame[whole.name])
                result = inserted(frame, tile, result, window)
            return [result]

        self.means([name], run)
        return self.like(whole, name)

    def _element_of_an_update(self, *scalars: str) -> str:
        """Read an outer tensor and update it. Done in place, that would change the next run."""
        outer = self.recent(self.tensors)
        with self.scope(), self.concurrently():
            self.scalars.append(self.combine([self.extract(outer), *scalars]))
            self.like(outer, outer.name)
            update = (
                self.insert(self.scalars[-1], outer) if self.chance(50) else self.make(outer.shape)
            )
            return self.combine([self.extract(update), self.scalars[-1]])

    def padding(self, counters: list[str]) -> str:
        if self.may_nest and self.chance(25):
            return self._element_of_an_update(self.as_element(counters[0]))
        return super().padding(counters)

    def _generate(self, shape: Shape) -> Tensor:
        sizes = self.some_sizes(shape)
        name = self.value(f"tensor.generate {self.dynamic_sizes(shape, sizes)} {{")
        elements = self.element_by_element(
            shape, lambda counters: self._element_of_an_update(self.as_element(counters[-1]))
        )
        self.line(f"}} : {self.add(name, shape, sizes).type}")
        self.means([name], lambda frame: [elements(frame)])
        return self.tensors[-1]

    def _work_in_a_body(self, shape: Shape) -> Tensor:
        inputs, output = [self.pick(shape).operand()], self.destination(shape)
        loops = ["parallel"] * len(shape)
        name = self.generic(
            inputs, output.operand(), loops, lambda e: self._element_of_an_update(e[0])
        )
        return self.like(output, name)

    def _store_in_parallel(self, shape: Shape) -> Tensor:
        start = self.pick(shape, shape)
        buffer = self.new_buffer_with(start)

        def body(counter: Index) -> None:
            element = self._element_of_an_update(self.as_element(counter.name))
            self.store(element, buffer, start, [counter.name, *[self.constant(0)] * len(shape[1:])])

        self.parallel_loop(shape[0], body)
        text = f"bufferization.to_tensor {buffer} restrict : {start.buffer_type} to"
        return self.new(text, shape, None, lambda array: array.copy(), buffer)

    def _beside_a_task(self, shape: Shape) -> Tensor:
        read = self.pick(shape)

        def meanwhile() -> None:
            self.nesting += 1
            self.insert(self.scalar(), read) if self.chance(50) else self.make(shape)
            self.nesting -= 1

        self.like(read, read.name)
        seen = self.task(self._element_of_an_update, meanwhile)
        return self.insert(seen, self.pick(shape))
