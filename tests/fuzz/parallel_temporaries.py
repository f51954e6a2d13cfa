"""Parallel loops whose iterations each need temporaries of their own."""

from __future__ import annotations

from contextlib import ExitStack

from .buffer_ops import Statement
from .nests import NestWriter
from .views import MemRef, View
from .writer import INDEX_ARGUMENT, commas

# Every counter stays below this.
_LIMIT = 6


class ParallelTemporaryWriter(NestWriter):
    def statement_weights(self) -> dict[Statement, int]:
        loops = {self.use_temporaries_in_parallel: 9} if self.nesting < 2 else {}
        return super().statement_weights() | loops

    def use_temporaries_in_parallel(self) -> None:
        """Each iteration leaves one element, which depends on all its temporaries."""
        rank = 1 + self.chance(45)
        results = self.allocate((_LIMIT,) * rank, (_LIMIT,) * rank)
        self.number_elements(results)
        self.views.remove(results)
        counters = [self.name("%i") for _ in range(rank)]
        groups = [counters] if self.chance(50) else [[counter] for counter in counters]
        # One that is made outside a loop is live in all of its iterations.
        earlier = [self._scratch(["%n"])] if self.chance(40) else []
        with ExitStack() as regions:
            for number, group in enumerate(groups):
                self.line(self._parallel_header(group, may_be_sequential=len(groups) > 1) + " {")
                regions.callback(self.line, "}")
                for context in (self.region(), self.scope(), self.concurrently()):
                    regions.enter_context(context)
                if number == len(groups) - 1 or self.chance(50):
                    earlier.append(self._scratch(group))
            earlier += (self._scratch(counters) for _ in range(self.below(2)))
            element = self.combine([self._summary(buffer) for buffer in earlier])
            self.line(
                f"memref.store {element}, {results.name}[{commas(counters)}] : {results.type}"
            )
        self.observe(results)

    def _parallel_header(self, counters: list[str], may_be_sequential: bool) -> str:
        lows = [self.one_of([0, 0, 1, 2]) for _ in counters]
        steps = [self.one_of([1, 1, 2, 3]) for _ in counters]
        highs = [self.one_of([3, 4, 5, _LIMIT]) for _ in counters]
        spellings = {"scf.forall": 3, "scf.parallel": 3, "affine.parallel": 1}
        spelling = self.weighted(spellings | ({"scf.for": 1} if may_be_sequential else {}))
        bounds = [lows, highs, steps]
        if spelling != "affine.parallel":
            bounds = [
                [self.computed(n) if self.chance(10) else self.constant(n) for n in lows],
                [self._upper_bound_for(high) for high in highs],
                [self.computed(n) if self.chance(10) else self.constant(n) for n in steps],
            ]
        low, high, step = map(commas, bounds)
        if spelling == "scf.for":
            return f"scf.for {counters[0]} = {low} to {high} step {step}"
        return f"{spelling} ({commas(counters)}) = ({low}) to ({high}) step ({step})"

    def _upper_bound_for(self, high: int) -> str:
        kind = self.weighted({"fixed": 6, "computed": 2, "maybe none": 1, "at most": 1})
        if kind == "maybe none":
            return self.either(high, self.one_of([0, INDEX_ARGUMENT])).name
        if kind == "at most":
            return self.value(f"arith.minui {self.computed(high)}, {self.constant(_LIMIT)} : index")
        return self.computed(high) if kind == "computed" else self.constant(high)

    def _scratch(self, counters: list[str]) -> View:
        """A vector whose elements depend on the iteration, as its size may."""
        size, kind = self.one_of([3, 4, 17]), self.weighted({"static": 6, "outer": 1, "own": 1})
        type_, dynamic = MemRef(self.element, (size if kind == "static" else None,)), ""
        if kind == "outer":
            dynamic = self.computed(size)
        elif kind == "own":
            dynamic = self.value(f"arith.addi {counters[-1]}, {self.constant(size)} : index")
        name = self.value(f"memref.alloc({dynamic}) : {type_}")
        self.owned.append(buffer := View(name, type_, (self.new_place((size,)),)))

        def payload(_: list[str]) -> str:
            return self.combine([self.position_in_loops(1), *map(self.as_element, counters)])

        self.generic([], (name, type_, "i"), ["parallel"], payload)
        return buffer

    def _summary(self, buffer: View) -> str:
        if self.chance(70):
            self.observe(buffer)
            return self.scalars[-1]
        type_, own = buffer.type, MemRef(self.element, buffer.shape)
        last = buffer.shape[0] - 1
        helper = self._helper(
            f"(%a: {type_}) -> {self.element}",
            f"%t = memref.alloc() : {own}",
            f"affine.for %i = 0 to {last + 1} {{",
            f"  %x = affine.load %a[{last} - %i] : {type_}",
            f"  %y = {self.arithmetic()} %x, %x : {self.element}",
            f"  affine.store %y, %t[%i] : {own}",
            "}",
            f"%r = affine.load %t[{self.below(last + 1)}] : {own}",
            f"memref.dealloc %t : {own}",
            f"return %r : {self.element}",
        )
        return self.value(f"func.call {helper}({buffer.name}) : ({type_}) -> {self.element}")
