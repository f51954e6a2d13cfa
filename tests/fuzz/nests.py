"""Loop nests in all their spellings, with loads and stores at affine positions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from .functions import FunctionWriter
from .views import View
from .writer import INDEX_ARGUMENT, commas

_SEQUENTIAL = {"affine.for": 4, "scf.for": 3}
_PARALLEL = {"scf.parallel": 1, "scf.forall": 1, "affine.parallel": 1}


@dataclass(frozen=True)
class Axis:
    """A loop. A bound is a number, or an affine expression of the counters outside it."""

    counter: str
    high: int | str
    low: int | str = 0
    step: int = 1
    may_be_empty: bool = False

    @property
    def is_rectangular(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)


def counters_in(expression: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"%i\d+", expression)))


def _as_map(expression: str) -> str:
    counters = counters_in(expression)
    names = [f"d{number}" for number in range(len(counters))]
    result = re.sub(r"%i\d+", lambda match: names[counters.index(match[0])], expression)
    return f"affine_map<({commas(names)}) -> ({result})>({commas(counters)})"


class NestWriter(FunctionWriter):
    _is_affine = False

    def axes_over(self, shape: Sequence[int]) -> list[Axis]:
        return [Axis(self.name("%i"), size) for size in shape]

    @contextmanager
    def nest(self, axes: Sequence[Axis], may_be_parallel: bool) -> Iterator[None]:
        spellings = dict(_SEQUENTIAL)
        if may_be_parallel and all(axis.is_rectangular for axis in axes):
            spellings |= _PARALLEL
        if any(axis.may_be_empty for axis in axes):
            spellings = {name: n for name, n in spellings.items() if name.startswith("scf.")}
        spelling = self.weighted(spellings)
        self._is_affine = spelling.startswith("affine.")
        is_one_op = spelling in _PARALLEL and self.chance(60)
        groups = [axes] if is_one_op else [[axis] for axis in axes]
        # Bounds that are worked out first leave the nest perfect.
        ready = [
            self._header(spelling, group)
            if all(axis.is_rectangular for axis in group) and self.chance(90)
            else None
            for group in groups
        ]
        with ExitStack() as regions:
            for group, header in zip(groups, ready, strict=True):
                self.line(f"{spelling} {header or self._header(spelling, group)} {{")
                regions.callback(self.line, "}")
                regions.enter_context(self.region())
            yield

    def _header(self, spelling: str, axes: Sequence[Axis]) -> str:
        counters = commas([axis.counter for axis in axes])
        if spelling == "affine.parallel":
            lows, highs = [axis.low for axis in axes], [axis.high for axis in axes]
            steps = [axis.step for axis in axes]
        elif spelling == "affine.for":
            (axis,) = axes
            low, high = (b if isinstance(b, int) else _as_map(b) for b in (axis.low, axis.high))
            if isinstance(high, int) and self.chance(self.dynamic):
                high = f"affine_map<()[s] -> (s + {high - INDEX_ARGUMENT})>()[%n]"
            return f"{counters} = {low} to {high} step {axis.step}"
        else:
            lows = [self.evaluate(str(axis.low)) for axis in axes]
            highs = [self._upper_bound(axis) for axis in axes]
            steps = [self.constant(axis.step) for axis in axes]
        if spelling == "scf.for":
            return f"{counters} = {lows[0]} to {highs[0]} step {steps[0]}"
        return f"({counters}) = ({commas(lows)}) to ({commas(highs)}) step ({commas(steps)})"

    def _upper_bound(self, axis: Axis) -> str:
        if isinstance(axis.high, str):
            return self.evaluate(axis.high)
        if axis.may_be_empty:
            return self.either(axis.high, 0).name
        return self.size(axis.high) if self.chance(2 * self.dynamic) else self.constant(axis.high)

    def evaluate(self, expression: str) -> str:
        """The value of an affine expression of counters."""
        if expression.isdigit():
            return self.constant(int(expression))
        if re.fullmatch(r"%i\d+", expression):
            return expression
        simple = re.fullmatch(r"(%i\d+|\d+) ([-+*]) (%i\d+|\d+)", expression)
        if simple and self.chance(60):
            op = {"+": "addi", "-": "subi", "*": "muli"}[simple[2]]
            left, right = self.evaluate(simple[1]), self.evaluate(simple[3])
            return self.value(f"arith.{op} {left}, {right} : index")
        return self.value(f"affine.apply {_as_map(expression)}")

    def _element(self, view: View, position: Sequence[str]) -> tuple[str, str]:
        dialect = "affine" if self._is_affine else "memref"
        indices = position if self._is_affine else [self.evaluate(each) for each in position]
        return dialect, f"{view.name}[{commas(indices)}] : {view.type}"

    def read(self, view: View, position: Sequence[str]) -> str:
        """A load in the innermost nest."""
        dialect, element = self._element(view, position)
        return self.value(f"{dialect}.load {element}")

    def write(self, value: str, view: View, position: Sequence[str]) -> None:
        dialect, element = self._element(view, position)
        self.line(f"{dialect}.store {value}, {element}")

    def elsewhere(self, position: Sequence[str], shape: Sequence[int]) -> list[str]:
        """Another element for each: reversed, rotated, transposed, or the first."""
        if len(shape) == 2 and shape[0] == shape[1] and self.chance(40):
            return list(position[::-1])
        moved, axis = list(position), self.below(len(shape))
        counter, size = position[axis], shape[axis]
        rotations = [f"({counter} + {by}) mod {size}" for by in (1, size - 1)]
        moved[axis] = self.one_of([f"{size - 1} - {counter}", *rotations, "0"])
        return moved

    def initialize(self, view: View) -> None:
        if not self.is_readable(view):
            self.number_elements(view)

    def apply(self, target: View, *inputs: View) -> None:
        """An elementwise op on buffers that the caller keeps track of."""
        indexing = commas("ij"[: len(target.type.sizes)])
        *sources, output = ((view.name, view.type, indexing) for view in (*inputs, target))
        loops = ["parallel"] * len(target.type.sizes)
        self.generic(sources, output, loops, lambda elements: self.combine(elements[:-1]))

    def disturb(self, view: View) -> None:
        """Perhaps read or write that buffer, and no other."""
        kind = self.weighted({"nothing": 4, "read": 1, "store": 2, "overwrite": 1})
        if kind == "read" and self.is_readable(view):
            self.observe(view)
        elif kind == "store" and view.writable:
            self.store(view)
        elif kind == "overwrite" and view.writable:
            self.number_elements(view)
