"""Writes a function's text: names, scalars, sizes, and control flow in all its spellings."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from random import Random
from typing import TypeVar

Item = TypeVar("Item")
Shape = tuple[int, ...]
Sizes = tuple[int | None, ...]

# What the checker passes by default for dynamic sizes and for `index` arguments.
DYNAMIC_SIZE = 6
INDEX_ARGUMENT = 2

SCALAR_PARAMETERS = ("%n", "%p", "%q", "%x")


@dataclass(frozen=True)
class Index:
    """An index value, and all the values that it can have."""

    name: str
    values: tuple[int, ...]


@dataclass
class Module:
    random: Random
    element: str
    symbols: list[str] = field(default_factory=list)
    numbers: Iterator[int] = field(default_factory=count)

    def text(self) -> str:
        return "\n".join(self.symbols) + "\n"


def fits(shape: Shape, room: Shape) -> bool:
    if len(shape) < len(room):
        return shape[0] <= max(room)
    return len(shape) == len(room) and all(a <= b for a, b in zip(shape, room, strict=True))


def known(number: int | None) -> str:
    return "?" if number is None else str(number)


def commas(items: Sequence[object]) -> str:
    return ", ".join(map(str, items))


def typed(names: Sequence[str], types: Sequence[object]) -> str:
    return f"{commas(names)} : {commas(types)}" if names else ""


def declared(names: Sequence[str], types: Sequence[object]) -> str:
    return commas([f"{name}: {type_}" for name, type_ in zip(names, types, strict=True)])


class Writer:
    """Every function takes the same scalars first: an index, two flags and an element."""

    uses_affine = True

    def __init__(self, module: Module) -> None:
        self.module, self.element = module, module.element
        self.scalars = ["%x"]
        self.conditions = ["%p", "%q"]
        self.indices = [Index("%n", (INDEX_ARGUMENT,))]
        self.nesting = 0
        self.region_depth = 0
        self._constants: dict[str, str] = {}
        self._lines: list[str] = []

    # Every choice is an integer, which Hypothesis can shrink.

    def below(self, limit: int) -> int:
        return self.module.random.randrange(limit)

    def chance(self, percent: int) -> bool:
        return self.below(100) >= 100 - percent

    def one_of(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def recent(self, items: Sequence[Item]) -> Item:
        return items[-1 - min(self.below(len(items)), self.below(len(items)))]

    def weighted(self, weights: dict[Item, int]) -> Item:
        return self.one_of([item for item, weight in weights.items() for _ in range(weight)])

    def name(self, prefix: str = "%v") -> str:
        return f"{prefix}{next(self.module.numbers)}"

    def line(self, text: str) -> None:
        indent = "  " * (self.region_depth + (not text.startswith("^b") or text.startswith("^bb")))
        self._lines.append(indent + text)

    def value(self, text: str) -> str:
        return self.values(text, 1)[0]

    def values(self, text: str, how_many: int) -> list[str]:
        names = [self.name() for _ in range(how_many)]
        self.line(f"{commas(names)} = {text}" if names else text)
        return names

    def finish(self, header: str, parameters: Sequence[str], results: Sequence[object]) -> None:
        scalars = declared(SCALAR_PARAMETERS, self.scalar_types)
        signature = f"({commas([scalars, *parameters])}) -> ({commas(results)})"
        constants = [f"  {name} = {text}" for name, text in self._constants.items()]
        lines = [f"func.func {header}{signature} {{", *constants, *self._lines, "}"]
        self.module.symbols.append("\n".join(lines))

    @property
    def scalar_types(self) -> list[str]:
        return ["index", "i1", "i1", self.element]

    def scalar_arguments(self) -> list[str]:
        return ["%n", self.one_of(self.conditions), self.one_of(self.conditions), self.scalar()]

    def constant(self, number: int) -> str:
        self._constants[f"%c{number}"] = f"arith.constant {number} : index"
        return f"%c{number}"

    def constants(self, numbers: Sequence[int]) -> str:
        return commas([self.constant(number) for number in numbers])

    def literal(self, number: int) -> str:
        return f"{number}.0" if self.element.startswith("f") else str(number)

    def scalar(self) -> str:
        if self.chance(50):
            return self.recent(self.scalars)
        number = self.below(4)
        self._constants[f"%k{number}"] = f"arith.constant {self.literal(number)} : {self.element}"
        return f"%k{number}"

    def arithmetic(self) -> str:
        if self.element.startswith("f"):
            return self.one_of(["arith.addf", "arith.subf", "arith.addf", "arith.mulf"])
        return self.one_of(["arith.addi", "arith.subi", "arith.xori", "arith.muli"])

    def combine(self, operands: Sequence[str]) -> str:
        """A scalar that depends on every operand."""
        result, *others = operands if len(operands) > 1 else [*operands, self.scalar()]
        for other in others:
            result = self.value(f"{self.arithmetic()} {result}, {other} : {self.element}")
        return result

    def compare(self, left: str, right: str) -> str:
        comparison = "arith.cmpf olt" if self.element.startswith("f") else "arith.cmpi slt"
        return self.value(f"{comparison}, {left}, {right} : {self.element}")

    def computed(self, number: int) -> str:
        """That number, in a form that only running the program reveals."""
        operation = "arith.addi" if number >= INDEX_ARGUMENT else "arith.subi"
        return self.value(f"{operation} %n, {self.constant(abs(number - INDEX_ARGUMENT))} : index")

    def either(self, first: int, second: int) -> Index:
        choices = f"{self.one_of(self.conditions)}, {self.constants([first, second])}"
        return Index(self.value(f"arith.select {choices} : index"), (first, second))

    def offset(self, highest: int) -> tuple[int | None, Index]:
        """A position up to `highest`, and its value if that is static."""
        fitting = [index for index in self.indices if max(index.values) <= highest]
        if fitting and self.chance(60 if len(self.indices) > 1 else 15):
            return None, self.recent(fitting)
        if highest and self.chance(10):
            return None, self.either(self.below(highest + 1), self.below(highest + 1))
        number = self.below(highest + 1)
        return number, Index(str(number), (number,))

    def position(self, shape: Shape) -> str:
        offsets = [self.offset(size - 1) for size in shape]
        return commas([at.name if fixed is None else self.constant(fixed) for fixed, at in offsets])

    def generic(
        self,
        inputs: Sequence[tuple[str, object, str]],
        output: tuple[str, object, str],
        iterators: Sequence[str],
        payload: Callable[[list[str]], str],
    ) -> str:
        """Each operand is a name, a type and the results of its map. Returns any tensor result."""
        operands = [*inputs, output]
        dimensions = commas("ijk"[: len(iterators)])
        maps = commas([f"affine_map<({dimensions}) -> ({each[2]})>" for each in operands])
        kinds = commas([f'"{kind}"' for kind in iterators])
        ins = typed([each[0] for each in inputs], [each[1] for each in inputs])
        on_tensors = str(output[1]).startswith("tensor")
        results = self.values(
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} "
            + (f"ins({ins}) " if ins else "")
            + f"outs({output[0]} : {output[1]}) {{",
            int(on_tensors),
        )
        elements = [self.name("%e") for _ in operands]
        self.line(f"^bb0({declared(elements, [self.element] * len(elements))}):")
        with self.region():
            self.line(f"linalg.yield {payload(elements)} : {self.element}")
        self.line(f"}} -> {output[1]}" if on_tensors else "}")
        return results[0] if results else ""

    @contextmanager
    def scope(self) -> Iterator[None]:
        """What is defined inside is forgotten after."""
        saved = list(self.scalars), list(self.conditions), list(self.indices)
        self.nesting += 1
        yield
        self.nesting -= 1
        self.scalars, self.conditions, self.indices = saved

    @contextmanager
    def region(self) -> Iterator[None]:
        self.region_depth += 1
        yield
        self.region_depth -= 1

    def branch(self, types: Sequence[object], arm: Callable[[int], list[str]]) -> list[str]:
        """Run one of two arms. `arm` writes one and returns what it yields."""
        spellings = {"scf.if": 6, "scf.index_switch": 1, "affine.if": int(self.uses_affine)}
        if not self.region_depth:
            spellings |= {"cf.cond_br": 3, "cf.switch": 1}
        spelling = self.weighted(spellings)
        if spelling.startswith("cf."):
            return self._branch_between_blocks(spelling, types, arm)
        arrow = f" -> ({commas(types)})" if types else ""
        if spelling == "scf.if":
            head, middle = f"scf.if {self.recent(self.conditions)}{arrow} {{", "} else {"
        elif spelling == "affine.if":
            test = f"affine_set<()[s] : (s - {self.one_of([1, 3])} >= 0)>"
            head, middle = f"affine.if {test}()[%n]{arrow} {{", "} else {"
        else:
            arrow = f" -> {commas(types)}" if types else ""
            head = f"scf.index_switch {self.either(0, 1).name}{arrow} case 1 {{"
            middle = "} default {"
        results = self.values(head, len(types))
        for number, closing in enumerate([middle, "}"]):
            with self.region():
                self.line(f"{spelling.split('.')[0]}.yield {typed(arm(number), types)}")
            self.line(closing)
        return results

    def _branch_between_blocks(
        self, spelling: str, types: Sequence[object], arm: Callable[[int], list[str]]
    ) -> list[str]:
        first, second, join = (self.name("^b") for _ in range(3))
        condition = self.recent(self.conditions)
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
        spellings = {"scf.for": 5, "scf.while": 2}
        if len(trips.values) == 1 and self.uses_affine:
            spellings["affine.for"] = 2
        if not self.region_depth:
            spellings["cf"] = 2
        spelling = self.weighted(spellings)
        counter = Index(self.name("%i"), tuple(range(max(trips.values))))
        carried = [self.name() for _ in types]
        if spelling in ("cf", "scf.while"):
            write = self._block_loop if spelling == "cf" else self._while_loop
            return write(trips, initial, types, counter, carried, body)
        bounds = f"{self.constant(0)} to {trips.name} step {self.constant(1)}"
        if spelling == "affine.for":
            bounds = "0 to " + ("%n" if trips.name == "%n" else str(trips.values[0]))
        pairs = commas([f"{new} = {old}" for new, old in zip(carried, initial, strict=True)])
        arguments = f" iter_args({pairs}) -> ({commas(types)})" if types else ""
        results = self.values(f"{spelling} {counter.name} = {bounds}{arguments} {{", len(types))
        with self.region():
            self.line(f"{spelling.split('.')[0]}.yield {typed(body(counter, carried), types)}")
        self.line("}")
        return results

    def _while_loop(
        self,
        trips: Index,
        initial: Sequence[str],
        types: Sequence[object],
        counter: Index,
        carried: list[str],
        body: Callable[[Index, list[str]], list[str]],
    ) -> list[str]:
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
        self.line(f"^bb0({declared([counter.name, *carried], types)}):")
        with self.region():
            yielded = body(counter, carried)
            following = self.value(f"arith.addi {counter.name}, {self.constant(1)} : index")
            self.line(f"scf.yield {typed([following, *yielded], types)}")
        self.line("}")
        return results[1:]

    def _block_loop(
        self,
        trips: Index,
        initial: Sequence[str],
        types: Sequence[object],
        counter: Index,
        carried: list[str],
        body: Callable[[Index, list[str]], list[str]],
    ) -> list[str]:
        types = ["index", *types]
        head, inside, after = (self.name("^b") for _ in range(3))
        self.line(f"cf.br {head}({typed([self.constant(0), *initial], types)})")
        self.line(f"{head}({declared([counter.name, *carried], types)}):")
        more = self.value(f"arith.cmpi slt, {counter.name}, {trips.name} : index")
        self.line(f"cf.cond_br {more}, {inside}, {after}")
        self.line(f"{inside}:")
        yielded = body(counter, carried)
        following = self.value(f"arith.addi {counter.name}, {self.constant(1)} : index")
        self.line(f"cf.br {head}({typed([following, *yielded], types)})")
        self.line(f"{after}:")
        return carried

    def call(
        self,
        symbol: str,
        arguments: Sequence[str],
        types: Sequence[object],
        results: Sequence[object],
    ) -> list[str]:
        operands = commas([*self.scalar_arguments(), *arguments])
        signature = f"({commas([*self.scalar_types, *types])}) -> ({commas(results)})"
        return self.values(f"func.call {symbol}({operands}) : {signature}", len(results))
