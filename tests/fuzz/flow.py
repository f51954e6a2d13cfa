"""Branches, loops and calls in all their spellings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from .meaning import Block, Frame, call
from .writer import Index, Writer, commas, declared, typed

Arm = Callable[[int], list[str]]


class FlowWriter(Writer):
    def branch(self, types: Sequence[object], arm: Arm) -> list[str]:
        """Run one of two arms. `arm` writes one and returns what it yields."""
        arms: list[Block] = []

        def write(number: int) -> list[str]:
            arms.append(self.recorded([], partial(arm, number)))
            return list(arms[-1].results)

        spellings = {"scf.if": 6, "scf.index_switch": 1, "affine.if": 1, "scf.execute_region": 1}
        if not self.region_depth:
            spellings |= {"cf.cond_br": 3, "cf.switch": 1}
        spelling, condition = self.weighted(spellings), self.recent(self.conditions)
        if spelling.startswith("cf."):
            results = self._branch_between_blocks(spelling, condition, types, write)
        elif spelling == "scf.execute_region":
            results = self._branch_in_a_region(condition, types, write)
        else:
            condition, results = self._branch_between_regions(spelling, condition, types, write)
        self.means(results, lambda frame: arms[0 if frame[condition] else 1].run(frame))
        return results

    def _branch_between_regions(
        self, spelling: str, condition: str, types: Sequence[object], arm: Arm
    ) -> tuple[str, list[str]]:
        """Returns the value that picks the first arm too."""
        arrow = f" -> ({commas(types)})" if types else ""
        if spelling == "scf.if":
            head, middle = f"scf.if {condition}{arrow} {{", "} else {"
        elif spelling == "affine.if":
            least, condition = self.one_of([1, 3]), self.name()
            self.means([condition], lambda frame: [frame["%n"] >= least])
            test = f"affine_set<()[s] : (s - {least} >= 0)>"
            head, middle = f"affine.if {test}()[%n]{arrow} {{", "} else {"
        else:
            arrow, condition = f" -> {commas(types)}" if types else "", self.either(0, 1).name
            head, middle = f"scf.index_switch {condition}{arrow} case 1 {{", "} default {"
        results = self.values(head, len(types))
        for number, closing in enumerate([middle, "}"]):
            with self.region():
                self.line(f"{spelling.split('.')[0]}.yield {typed(arm(number), types)}")
            self.line(closing)
        return condition, results

    def _branch_in_a_region(self, condition: str, types: Sequence[object], arm: Arm) -> list[str]:
        arrow = f" -> ({commas(types)})" if types else ""
        results = self.values(f"scf.execute_region{arrow} {{", len(types))
        with self.region():
            joined = self._branch_between_blocks("cf.cond_br", condition, types, arm)
            self.line(f"scf.yield {typed(joined, types)}")
        self.line("}")
        return results

    def _branch_between_blocks(
        self, spelling: str, condition: str, types: Sequence[object], arm: Arm
    ) -> list[str]:
        first, second, join = (self.name("^b") for _ in range(3))
        if spelling == "cf.switch":
            flag = self.value(f"arith.extui {condition} : i1 to i32")
            self.line(f"cf.switch {flag} : i32, [default: {second}, 1: {first}]")
        else:
            self.line(f"cf.cond_br {condition}, {first}, {second}")
        for number, block in enumerate([first, second]):
            self.line(f"{block}:")
            yielded = arm(number)
            self.line(f"cf.br {join}" + (f"({typed(yielded, types)})" if types else ""))
        results = [self.name() for _ in types]
        self.line(f"{join}({declared(results, types)}):" if types else f"{join}:")
        return results

    def trip_count(self) -> Index:
        kind = self.weighted({"fixed": 3, "argument": 2, "maybe none": 3})
        if kind == "fixed":
            trips = self.one_of([2, 3, 2, 1])
            return Index(self.constant(trips), (trips,))
        return self.indices[0] if kind == "argument" else self.either(3, 0)

    def loop(
        self,
        trips: Index,
        initial: Sequence[str],
        types: Sequence[object],
        body: Callable[[Index, list[str]], list[str]],
    ) -> list[str]:
        """`body` gets the counter and the carried values, and returns the next ones."""
        counter = Index(self.name("%i"), tuple(range(max(trips.values))))
        carried = [self.name() for _ in types]
        rounds: list[Block] = []

        def write() -> list[str]:
            rounds.append(self.recorded([counter.name, *carried], partial(body, counter, carried)))
            return list(rounds[0].results)

        def run(frame: Frame) -> list[Any]:
            values = frame.read(initial)
            for number in range(frame[trips.name]):
                values = rounds[0].run(frame, number, *values)
            return values

        spellings = {partial(self._counted_loop, "scf"): 5, self._while_loop: 2}
        if len(trips.values) == 1:
            spellings[partial(self._counted_loop, "affine")] = 2
        if not self.region_depth:
            spellings[self._block_loop] = 2
        results = self.weighted(spellings)(trips, initial, types, counter.name, carried, write)
        self.means(results, run)
        return results

    def _counted_loop(self, dialect, trips, initial, types, counter, carried, body) -> list[str]:
        bounds = f"{self.constant(0)} to {trips.name} step {self.constant(1)}"
        if dialect == "affine":
            bounds = "0 to " + ("%n" if trips.name == "%n" else str(trips.values[0]))
        pairs = commas([f"{new} = {old}" for new, old in zip(carried, initial, strict=True)])
        arguments = f" iter_args({pairs}) -> ({commas(types)})" if types else ""
        results = self.values(f"{dialect}.for {counter} = {bounds}{arguments} {{", len(types))
        with self.region():
            self.line(f"{dialect}.yield {typed(body(), types)}")
        self.line("}")
        return results

    def _while_loop(self, trips, initial, types, counter, carried, body) -> list[str]:
        types = ["index", *types]
        tested = [self.name() for _ in types]
        starts = zip(tested, [self.constant(0), *initial], strict=True)
        pairs = commas([f"{new} = {old}" for new, old in starts])
        signature = f"({commas(types)}) -> ({commas(types)})"
        results = self.values(f"scf.while ({pairs}) : {signature} {{", len(types))
        with self.region():
            more = self.value(f"arith.cmpi slt, {tested[0]}, {trips.name} : index")
            self.line(f"scf.condition({more}) {typed(tested, types)}")
        self.line("} do {")
        self.line(f"^bb0({declared([counter, *carried], types)}):")
        with self.region():
            yielded = body()
            following = self.value(f"arith.addi {counter}, {self.constant(1)} : index")
            self.line(f"scf.yield {typed([following, *yielded], types)}")
        self.line("}")
        return results[1:]

    def _block_loop(self, trips, initial, types, counter, carried, body) -> list[str]:
        types = ["index", *types]
        head, inside, after = (self.name("^b") for _ in range(3))
        self.line(f"cf.br {head}({typed([self.constant(0), *initial], types)})")
        self.line(f"{head}({declared([counter, *carried], types)}):")
        more = self.value(f"arith.cmpi slt, {counter}, {trips.name} : index")
        self.line(f"cf.cond_br {more}, {inside}, {after}")
        self.line(f"{inside}:")
        yielded = body()
        following = self.value(f"arith.addi {counter}, {self.constant(1)} : index")
        self.line(f"cf.br {head}({typed([following, *yielded], types)})")
        self.line(f"{after}:")
        return carried

    def parallel_loop(self, trips: int, body: Callable[[Index], object]) -> None:
        counter = Index(self.name("%i"), tuple(range(trips)))
        start, end, step = (self.constant(number) for number in (0, trips, 1))
        spellings = {
            f"scf.forall ({counter.name}) in ({trips})": 2,
            f"scf.parallel ({counter.name}) = ({start}) to ({end}) step ({step})": 2,
            f"affine.parallel ({counter.name}) = (0) to ({trips})": 1,
        }
        self.line(self.weighted(spellings) + " {")
        with self.region(), self.concurrently():
            iteration = self.recorded([counter.name], lambda: body(counter) or [])
        self.line("}")
        self.does(lambda frame: [iteration.run(frame, number) for number in range(trips)])

    def task(self, body: Callable[[], str], meanwhile: Callable[[], object]) -> str:
        """`body` returns an element, which is waited for once `meanwhile` has run."""
        type_ = f"!async.value<{self.element}>"
        _, value = self.values(f"async.execute -> {type_} {{", 2)
        with self.region(), self.concurrently():
            element = body()
            self.line(f"async.yield {element} : {self.element}")
        self.line("}")
        self.means([value], lambda frame: [frame[element]])
        with self.concurrently():
            meanwhile()
        return self.value(f"async.await {value} : {type_}", lambda result: result, value)

    def call(
        self,
        symbol: str,
        arguments: Sequence[str],
        types: Sequence[object],
        results: Sequence[object],
    ) -> list[str]:
        operands, functions = [*self.scalar_arguments(), *arguments], self.module.functions
        signature = f"({commas([*self.scalar_types, *types])}) -> ({commas(results)})"
        names = self.values(f"func.call {symbol}({commas(operands)}) : {signature}", len(results))
        self.means(names, lambda frame: call(functions[symbol], frame.state, frame.read(operands)))
        return names
