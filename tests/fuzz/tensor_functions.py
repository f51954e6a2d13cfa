"""Whole functions on tensors: calls and returns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .tensor_ops import Maker
from .tensor_regions import RegionWriter
from .tensor_values import Tensor
from .writer import DYNAMIC_SIZE, Module, Shape


@dataclass(frozen=True)
class Callee:
    symbol: str
    parameters: list[Tensor]
    results: list[Tensor]
    may_run_concurrently: bool


class TensorFunctionWriter(RegionWriter):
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
        # Like each of these, `@main` takes a buffer after its tensors.
        self.buffers: list[Tensor] = []
        self._callees, self.has_control_flow = callees, has_control_flow

    def makers(self) -> dict[Maker, int]:
        return super().makers() | ({self._call: 6} if self.may_nest else {})

    def _call(self, shape: Shape) -> Tensor:
        fitting = [
            callee
            for callee in self._callees
            if callee.results[-1].shape == shape
            and (callee.may_run_concurrently or not self.is_concurrent)
        ]
        if fitting and self.chance(70):
            return self._call_to(self.one_of(fitting), self.constant(2))
        writer = type(self)(self.module, self.shapes, self.dynamic, self._callees, True)
        writer.nesting, writer.is_concurrent = self.nesting + 1, self.is_concurrent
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
        callee = Callee(self.name("@f"), self.parameters, models, self.is_concurrent)
        if self.chance(15):
            self._recurse(callee)
        self._return([self.compute(model) for model in models])
        parameters = [*(f"{each.name}: {each.type}" for each in self.parameters), "%depth: index"]
        self.finish(f"private {callee.symbol}", parameters, [each.type for each in models])
        return callee

    def _recurse(self, callee: Callee) -> None:
        model = callee.results[-1]
        text = f"arith.cmpi sgt, %depth, {self.constant(0)} : index"
        deeper = self.value(text, bool, "%depth")
        name = self.value(f"scf.if {deeper} -> ({model.type}) {{")

        def call_itself() -> list[str]:
            self.elementwise(model.shape)
            text = f"arith.subi %depth, {self.constant(1)} : index"
            return [self._call_to(callee, self.value(text, lambda n: n - 1, "%depth")).name]

        with self.region(), self.scope():
            arm = self.recorded([], call_itself)
            self.line(f"scf.yield {arm.results[0]} : {model.type}")
        self.line(f"}} else {{ scf.yield {model} }}")
        self.means([name], lambda frame: arm.run(frame) if frame[deeper] else [frame[model.name]])
        self.like(model, name)

    def _return(self, results: Sequence[Tensor], *scalars: str) -> None:
        names = [*(each.name for each in results), *scalars]
        types = [*(each.type for each in results), *[self.element] * len(scalars)]
        self.give_back(names, types)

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
            self.buffers.append(stored := self.cast(stored, stored.shape))
            parameters.append(f"%out: {stored.buffer_type}")
            self.line(
                f"bufferization.materialize_in_destination {stored.name} in writable %out"
                f" : ({stored.type}, {stored.buffer_type}) -> ()"
            )
            self.does(lambda frame: np.copyto(frame["%out"], frame[stored.name]))
        if self.has_control_flow and self.chance(10):
            self._return_early()
        self._return(self.results, self.scalars[-1])
        self.finish("@main", parameters, [*(each.type for each in self.results), self.element])

    def _return_early(self) -> None:
        leave, stay = self.name("^b"), self.name("^b")
        condition = self.recent(self.conditions)
        self.line(f"cf.cond_br {condition}, {leave}, {stay}")
        self.line(f"{leave}:")

        def write_exit() -> list[str]:
            self._return([self.compute(model) for model in self.results], self.scalar())
            return []

        with self.scope():
            exit_ = self.recorded([], write_exit)
        self.does(lambda frame: frame[condition] and exit_.run(frame))
        self.line(f"{stay}:")

    def donations(self) -> list[tuple[int, int]]:
        return [
            (at, index)
            for at, parameter in enumerate(self.parameters)
            for index, result in enumerate(self.results)
            if parameter.sizes == result.sizes == result.shape
        ]
