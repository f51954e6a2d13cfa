"""Whole functions on buffers: arguments, globals, calls and returns."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from .buffer_ops import Statement
from .control import ControlWriter
from .views import STORAGE_CELLS, MemRef, Place, View, distinct
from .writer import DYNAMIC_SIZE, Module, Shape, typed

_MOST_CALLEES = 3


@dataclass
class Callee:
    """A call must keep written arguments apart from all else, unless it `allows_overlap`."""

    symbol: str
    parameters: list[View]
    allows_overlap: bool
    results: list[View] = field(default_factory=list)
    handed_over: list[View] = field(default_factory=list)


@dataclass
class Shared:
    """What the functions of one module have in common."""

    module: Module
    shapes: Sequence[Shape]
    frees: bool
    dynamic: int
    has_control_flow: bool
    globals: list[View] = field(default_factory=list)
    callees: list[Callee] = field(default_factory=list)
    callees_begun: int = 0


class FunctionWriter(ControlWriter):
    def __init__(self, shared: Shared, budget: int) -> None:
        super().__init__(shared.module, shared.shapes, shared.frees, shared.dynamic)
        self.shared, self.budget, self.has_control_flow = shared, budget, shared.has_control_flow
        self.parameters: list[View] = []
        self.returns: list[list[View]] = []
        self._is_main = False
        for variable in shared.globals:
            self.wrote(variable)

    def statement_weights(self) -> dict[Statement, int]:
        weights = super().statement_weights()
        if self.shared.globals and not self.is_concurrent:
            weights[self.get_global] = 5
        if self.has_control_flow and not self.is_concurrent:
            weights[self.call_something] = 7
        return weights

    def declare_global(self) -> None:
        shape, symbol = self.one_of(self.shapes), self.name("@g")
        variable = View(symbol, MemRef(self.element, shape), (self.new_place(shape),))
        variable = replace(variable, writable=self.chance(70))
        numbers = [self.literal(self.below(7)) for _ in range(math.prod(shape))]
        values = str(np.reshape(numbers, shape).tolist()).replace("'", "")
        constant = "" if variable.writable else "constant "
        self.module.symbols.append(
            f'memref.global "private" {constant}{variable} = dense<{values}>'
        )
        self.shared.globals.append(variable)
        self.wrote(variable)

    def get_global(self) -> None:
        variable = self.one_of(self.shared.globals)
        self.add(replace(variable, name=self.value(f"memref.get_global {variable}")))

    def add_parameter(self, type_: MemRef, shape: Shape, writable: bool = True) -> None:
        parameter = self.add(View(self.name("%a"), type_, (self.new_place(shape),), writable))
        self.wrote(parameter)
        self.parameters.append(parameter)

    def _entangle_parameters(self) -> None:
        for view in (*self.parameters, *self.shared.globals):
            self.entangled |= view.storages

    def write_main(self, args_may_alias: bool) -> None:
        self._is_main = True
        for _ in range(2 + self.below(2)):
            shape = self.one_of(self.shapes)
            sizes = tuple(None if n == DYNAMIC_SIZE and self.chance(60) else n for n in shape)
            type_ = MemRef(self.element, sizes)
            self.add_parameter(type_.with_any_layout() if self.chance(12) else type_, shape)
        if args_may_alias:
            self._entangle_parameters()
        if self.has_control_flow and self.chance(15):
            self.statements(self.budget // 2)
            self._return_early()
        self.statements(self.budget)
        temporaries = [
            view
            for view in self.views
            if self.is_readable(view) and not any(view.cells <= p.cells for p in self.parameters)
        ]
        for _ in range(self.below(3) if temporaries else 0):
            self.observe(self.recent(temporaries))
        self._return()
        self._finish("@main", [self.element])

    def _finish(self, header: str, scalar_results: list[str], *extra: str) -> None:
        parameters = [f"{view.name}: {view.type}" for view in self.parameters]
        results = [*(view.type for view in self.returns[0]), *scalar_results]
        self.finish(header, [*parameters, *extra], results)

    def _return_early(self) -> None:
        leave, stay = self.name("^b"), self.name("^b")
        self.line(f"cf.cond_br {self.recent(self.conditions)}, {leave}, {stay}")
        self.line(f"{leave}:")
        owned, initialized = self.owned, set(self.initialized)
        with self.scope():
            self.owned = list(owned)
            self.statements(self.below(2))
            self._return(plain_only=True)
            self.owned = []
        self.initialized = initialized
        self.line(f"{stay}:")

    def _can_return(self, view: View) -> bool:
        if not self.is_readable(view) or view.storages & self.unreturnable:
            return False
        # The caller must be able to tell what to free.
        handles = [handle for handle in self.owned if handle.storages & view.storages]
        if not self.frees or not handles or view in handles:
            return True
        return self._is_main and len(view.storages) == 1

    def _result(self, model: View | None, plain_only: bool) -> View:
        def suits(view: View) -> bool:
            if model and (view.shape != model.shape or not view.type.can_cast_to(model.type)):
                return False
            return self._can_return(view) and not (plain_only and view.type.layout)

        candidates = [view for view in self.views if suits(view)]
        if candidates and self.chance(80):
            return self.recent(candidates)
        result = self.allocate(model.shape if model else self.some_shape(), kind="alloc")
        if self.chance(50):
            self.copy(self.source(result.shape, result), result)
        else:
            self.compute(result)
        return result

    def _return(self, plain_only: bool = False, how_many: int | None = None) -> None:
        if self.returns:
            models = self.returns[0]
            results = [self.cast(self._result(each, False), each.type) for each in models]
        else:
            how_many = self.one_of([1, 0, 1, 2, 2, 3]) if how_many is None else how_many
            results = [self._result(None, plain_only) for _ in range(how_many)]
        self.returns.append(results)
        self.free_all(kept=results)
        names = [*(view.name for view in results), self.scalars[-1]]
        self.line(f"return {typed(names, [*(view.type for view in results), self.element])}")

    def call_something(self) -> None:
        callees = self.shared.callees
        if self.shared.callees_begun < _MOST_CALLEES and (not callees or self.chance(40)):
            self.shared.callees_begun += 1
            models = [self.source(self.some_shape()) for _ in range(1 + self.below(3))]
            callee = type(self)(self.shared, 1 + self.below(3))._write_callee(models)
            callees.append(callee)
            self._call(callee, self.constant(2))
        elif callees:
            self._call(self.one_of(callees), self.constant(2))

    def _write_callee(self, models: list[View]) -> Callee:
        for model in models:
            general = model.type.layout is not None or self.chance(20)
            type_ = model.type.with_any_layout() if general else model.type
            self.add_parameter(type_, model.shape, writable=self.chance(60))
        callee = Callee(self.name("@f"), self.parameters, allows_overlap=self.chance(50))
        if callee.allows_overlap:
            self._entangle_parameters()
        is_recursive = self.chance(15)
        self.statements(1)
        if is_recursive:
            self._recurse(callee)
        self.statements(self.budget)
        self._return(how_many=0 if is_recursive else self.below(3))
        callee.results = self.returns[0]
        callee.handed_over = [view for view in self.owned if view in callee.results]
        self._finish(f"private {callee.symbol}", [self.element], "%depth: index")
        return callee

    def _recurse(self, callee: Callee) -> None:
        deeper = self.value(f"arith.cmpi sgt, %depth, {self.constant(0)} : index")
        self.line(f"scf.if {deeper} {{")
        before = set(self.initialized)
        with self.region(), self.scope():
            self._call(callee, self.value(f"arith.subi %depth, {self.constant(1)} : index"))
        self.initialized = before
        self.line("}")

    def _call(self, callee: Callee, depth: str) -> None:
        arguments: list[View] = []
        for parameter in callee.parameters:
            arguments.append(self._argument(callee, parameter, arguments))
        *names, scalar = self.call(
            callee.symbol,
            [*(view.name for view in arguments), depth],
            [*(view.type for view in arguments), "index"],
            [*(view.type for view in callee.results), self.element],
        )
        self.scalars.append(scalar)
        homes = {min(view.storages): view.places for view in self.shared.globals}
        for parameter, argument in zip(callee.parameters, arguments, strict=True):
            homes[min(parameter.storages)] = argument.places
        to_free = list(callee.handed_over)
        for name, result in zip(names, callee.results, strict=True):
            places = [moved for place in result.places for moved in self._move(place, homes)]
            view = self.add(View(name, result.type, distinct(places), result.writable), True)
            if result in to_free:
                to_free.remove(result)
                self.owned.append(view)
        if names:
            self.use(view)

    def _move(self, place: Place, homes: dict[int, tuple[Place, ...]]) -> list[Place]:
        """Where a callee's place can be, for this call."""
        storage = int(place.flat[0]) // STORAGE_CELLS
        if storage not in homes:
            homes[storage] = (self.new_place((STORAGE_CELLS,)),)
        return [home.ravel()[place % STORAGE_CELLS] for home in homes[storage]]

    def _argument(self, callee: Callee, parameter: View, earlier: list[View]) -> View:
        taken = zip(callee.parameters, earlier, strict=False)
        rivals = [view for other, view in taken if other.writable or parameter.writable]
        rivals = [] if callee.allows_overlap else [*rivals, *self.shared.globals]

        def suits(view: View) -> bool:
            return (
                self.is_readable(view)
                and view.type.can_cast_to(parameter.type)
                and (view.writable or not parameter.writable)
                and not any(self.overlap(view, rival) for rival in rivals)
            )

        found = self.find(parameter.shape, suits)
        if found is None:
            found = self.allocate(parameter.shape)
            self.compute(found)
        return self.cast(found, parameter.type)

    def donations(self) -> list[tuple[int, int]]:
        """The parameters and results that could be paired without changing another result."""
        return [
            (at, index)
            for (at, parameter), (index, result) in product(
                enumerate(self.parameters), enumerate(self.returns[0])
            )
            if parameter.type == result.type == MemRef(self.element, result.shape)
            and not any(
                self.overlap(parameter, other)
                for results in self.returns
                for other in results[:index] + results[index + 1 :]
            )
        ]
