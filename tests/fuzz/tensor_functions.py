"""Whole functions on tensors: control flow, calls and returns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .tensor_ops import Maker, Tensor, TensorWriter
from .writer import DYNAMIC_SIZE, Index, Module, Shape, typed

_DEEPEST = 2


@dataclass(frozen=True)
class Callee:
    symbol: str
    parameters: list[Tensor]
    results: list[Tensor]


class TensorFunctionWriter(TensorWriter):
    def __init__(
        self,
        module: Module,
        shapes: Sequence[Shape],
        dynamic: int,
        callees: list[Callee],
        has_control_flow: bool,
    ) -> None:
        super().__init__(module, shapes, dynamic)
        self.parameters: list[Tensor] = []
        self.results: list[Tensor] = []
        self._callees, self._has_control_flow = callees, has_control_flow

    def makers(self) -> dict[Maker, int]:
        makers = super().makers()
        if self._has_control_flow and self.nesting < _DEEPEST:
            makers |= {self._choose: 7, self._iterate: 7, self._tile: 5, self._call: 6}
        return makers

    def _compute(self, model: Tensor) -> Tensor:
        """Something of the model's type."""
        if self.chance(30):
            self.make(self.some_shape())
        tensor = self.make(model.shape) if self.chance(75) else self.pick(model.shape)
        return self.cast(tensor, model.sizes)

    def _choose(self, shape: Shape) -> Tensor:
        models = [self.pick(shape) for _ in range(1 + self.chance(25))]

        def arm(_: int) -> list[str]:
            with self.scope():
                return [self._compute(model).name for model in models]

        names = self.branch([model.type for model in models], arm)
        return list(map(self.like, models, names))[-1]

    def _iterate(self, shape: Shape) -> Tensor:
        initial = [self.accumulator(shape) for _ in range(1 + self.chance(35))]

        def body(counter: Index, carried: list[str]) -> list[str]:
            with self.scope():
                self.indices.append(counter)
                list(map(self.like, initial, carried))
                return [self._compute(model).name for model in initial]

        names, types = [each.name for each in initial], [each.type for each in initial]
        return list(map(self.like, initial, self.loop(self.trip_count(), names, types, body)))[-1]

    def _tile(self, shape: Shape) -> Tensor | None:
        """Write every row, or every pair of a vector's elements, in its own iteration."""
        if len(shape) == 1 and shape[0] % 2:
            return None
        tile_shape, trips = (shape[1:], shape[0]) if len(shape) == 2 else ((2,), shape[0] // 2)
        updates = self.chance(50)
        whole = self.accumulator(shape) if updates else self.destination(shape)

        def write_tile(counter: Index, carried: str, op: str) -> str:
            if len(shape) == 2:
                window = f"[{counter.name}, 0] [1, {shape[1]}] [1, 1]"
            else:
                start = self.value(f"affine.apply affine_map<(i) -> (2 * i)>({counter.name})")
                window = f"[{start}] [2] [1]"
            with self.scope():
                self.indices.append(counter)
                extract = f"tensor.extract_slice {carried}{window} : {whole.type} to"
                old = self.new(extract, tile_shape)
                if not updates:
                    self.empties.append(self.tensors.pop())
                tile = self._compute(old)
            return f"{op} {tile.name} into {carried}{window} : {tile.type} into {whole.type}"

        def body(counter: Index, carried: list[str]) -> list[str]:
            return [self.value(write_tile(counter, carried[0], "tensor.insert_slice"))]

        if self.chance(50):
            bound = Index(self.constant(trips), (trips,))
            return self.like(whole, self.loop(bound, [whole.name], [whole.type], body)[0])
        counter, shared = Index(self.name("%i"), tuple(range(trips))), self.name()
        outputs = f"shared_outs({shared} = {whole.name}) -> ({whole.type})"
        name = self.value(f"scf.forall ({counter.name}) in ({trips}) {outputs} {{")
        with self.region():
            insert = write_tile(counter, shared, "tensor.parallel_insert_slice")
            self.line(f"scf.forall.in_parallel {{ {insert} }}")
        self.line("}")
        return self.like(whole, name)

    def _call(self, shape: Shape) -> Tensor:
        fitting = [callee for callee in self._callees if callee.results[-1].shape == shape]
        if fitting and self.chance(70):
            return self._call_to(self.one_of(fitting), self.constant(2))
        writer = TensorFunctionWriter(self.module, self.shapes, self.dynamic, self._callees, True)
        writer.nesting = self.nesting + 1
        shapes = [shape, *(self.some_shape() for _ in range(self.below(2)))]
        self._callees.append(writer._write_callee(shapes))
        return self._call_to(self._callees[-1], self.constant(2))

    def _call_to(self, callee: Callee, depth: str) -> Tensor:
        arguments = [self.pick(each.shape, each.sizes) for each in callee.parameters]
        names = self.call(
            callee.symbol,
            [*(each.name for each in arguments), depth],
            [*(each.type for each in arguments), "index"],
            [each.type for each in callee.results],
        )
        return list(map(self.like, callee.results, names))[-1]

    def _write_callee(self, shapes: list[Shape]) -> Callee:
        self.parameters = [self.add(self.name("%a"), s, self.some_sizes(s)) for s in shapes]
        models = self.parameters[: 1 + self.chance(30)][::-1]
        callee = Callee(self.name("@f"), self.parameters, models)
        if self.chance(15):
            self._recurse(callee)
        self._return([self._compute(model) for model in models])
        parameters = [*(f"{each.name}: {each.type}" for each in self.parameters), "%depth: index"]
        self.finish(f"private {callee.symbol}", parameters, [each.type for each in models])
        return callee

    def _recurse(self, callee: Callee) -> None:
        model = callee.results[-1]
        deeper = self.value(f"arith.cmpi sgt, %depth, {self.constant(0)} : index")
        name = self.value(f"scf.if {deeper} -> ({model.type}) {{")
        with self.region(), self.scope():
            self.elementwise(model.shape)
            depth = self.value(f"arith.subi %depth, {self.constant(1)} : index")
            self.line(f"scf.yield {self._call_to(callee, depth)}")
        self.line(f"}} else {{ scf.yield {model} }}")
        self.like(model, name)

    def _return(self, results: Sequence[Tensor], *scalars: str) -> None:
        names = [*(each.name for each in results), *scalars]
        types = [*(each.type for each in results), *[self.element] * len(scalars)]
        self.line(f"return {typed(names, types)}")

    def write_main(self, budget: int) -> None:
        parameters = []
        for _ in range(2 + self.below(2)):
            shape = self.one_of(self.shapes)
            sizes = tuple(None if n == DYNAMIC_SIZE and self.chance(60) else n for n in shape)
            self.parameters.append(tensor := self.add(self.name("%a"), shape, sizes))
            writable = self.weighted({"": 7, "true": 2, "false": 1})
            tags = writable and f" {{bufferization.writable = {writable}}}"
            parameters.append(f"{tensor.name}: {tensor.type}{tags}")
        made = [self.make(self.some_shape()) for _ in range(budget)]
        self.results = [made[-1], *(self.recent(self.tensors) for _ in range(self.below(3)))]
        if self.chance(15):
            stored = self.recent(made)
            buffer = Tensor("", self.element, stored.shape, stored.shape).type
            buffer = buffer.replace("tensor", "memref")
            parameters.append(f"%out: {buffer}")
            stored = self.cast(stored, stored.shape)
            self.line(
                f"bufferization.materialize_in_destination {stored.name} in writable %out"
                f" : ({stored.type}, {buffer}) -> ()"
            )
        if self._has_control_flow and self.chance(10):
            self._return_early()
        self._return(self.results, self.scalars[-1])
        self.finish("@main", parameters, [*(each.type for each in self.results), self.element])

    def _return_early(self) -> None:
        leave, stay = self.name("^b"), self.name("^b")
        self.line(f"cf.cond_br {self.recent(self.conditions)}, {leave}, {stay}")
        self.line(f"{leave}:")
        with self.scope():
            self._return([self._compute(model) for model in self.results], self.scalar())
        self.line(f"{stay}:")

    def donations(self) -> list[tuple[int, int]]:
        return [
            (at, index)
            for at, parameter in enumerate(self.parameters)
            for index, result in enumerate(self.results)
            if parameter.sizes == result.sizes == result.shape
        ]
