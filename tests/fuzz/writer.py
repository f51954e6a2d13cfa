"""Writes a function's text: names, scalars and sizes. It records their meaning too."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from random import Random
from typing import Any, TypeVar

from .meaning import DTYPES, Block, Frame, Return, operation_of, run_structured

Item = TypeVar("Item")
Shape = tuple[int, ...]
Sizes = tuple[int | None, ...]

# A program is written for these dynamic sizes and this `index` argument, the checker's usual ones.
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
    # What each function computes, and what each global tensor starts as. Only for tensors.
    functions: dict[str, Block] = field(default_factory=dict)
    state: dict[str, Any] = field(default_factory=dict)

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

    def __init__(self, module: Module) -> None:
        self.module, self.element = module, module.element
        self.scalars = ["%x"]
        self.conditions = ["%p", "%q"]
        self.indices = [Index("%n", (INDEX_ARGUMENT,))]
        self.nesting = 0
        self.region_depth = 0
        # Other code may run at the same time, or the order is open. So no effect is allowed.
        self.is_concurrent = False
        self._constants: dict[str, str] = {}
        self._lines: list[str] = []
        self.number = DTYPES[self.element]
        self._constant_values: dict[str, Any] = {}
        self._blocks = [Block()]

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

    def value(self, text: str, meaning: Callable[..., Any] | None = None, *operands: str) -> str:
        """`meaning` makes its value from those of `operands`."""
        (name,) = self.values(text, 1)
        if meaning:
            self.means([name], lambda frame: [meaning(*frame.read(operands))])
        return name

    def means(self, names: Sequence[str], compute: Callable[[Frame], Sequence[Any]]) -> None:
        self._blocks[-1].steps.append(lambda frame: frame.bind(names, compute(frame)))

    def does(self, effect: Callable[[Frame], object]) -> None:
        self._blocks[-1].steps.append(effect)

    def recorded(self, arguments: Sequence[str], write: Callable[[], Sequence[str]]) -> Block:
        """The meaning of what `write` writes, apart from what surrounds it."""
        self._blocks.append(block := Block(arguments))
        block.results = write()
        return self._blocks.pop()

    def give_back(self, names: Sequence[str], types: Sequence[object]) -> None:
        def leave(frame: Frame) -> None:
            raise Return(*frame.read(names))

        self.line(f"return {typed(names, types)}")
        self.does(leave)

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
        names = [*SCALAR_PARAMETERS, *(each.partition(":")[0] for each in parameters)]
        steps = [lambda frame: frame.update(self._constant_values), *self._blocks[0].steps]
        self.module.functions[header.split()[-1]] = Block(names, steps)

    @property
    def scalar_types(self) -> list[str]:
        return ["index", "i1", "i1", self.element]

    def scalar_arguments(self) -> list[str]:
        return ["%n", self.one_of(self.conditions), self.one_of(self.conditions), self.scalar()]

    def constant(self, number: int) -> str:
        self._constants[f"%c{number}"] = f"arith.constant {number} : index"
        self._constant_values[f"%c{number}"] = number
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
        self._constant_values[f"%k{number}"] = self.number(number)
        return f"%k{number}"

    def arithmetic(self) -> str:
        if self.element.startswith("f"):
            return self.one_of(["arith.addf", "arith.subf", "arith.addf", "arith.mulf"])
        return self.one_of(["arith.addi", "arith.subi", "arith.xori", "arith.muli"])

    def combine(self, operands: Sequence[str]) -> str:
        """A scalar that depends on every operand."""
        result, *others = operands if len(operands) > 1 else [*operands, self.scalar()]
        for other in others:
            op = self.arithmetic()
            text = f"{op} {result}, {other} : {self.element}"
            result = self.value(text, operation_of(op), result, other)
        return result

    def compare(self, left: str, right: str) -> str:
        comparison = "arith.cmpf olt" if self.element.startswith("f") else "arith.cmpi slt"
        text = f"{comparison}, {left}, {right} : {self.element}"
        return self.value(text, operator.lt, left, right)

    def as_element(self, index: str) -> str:
        number = self.value(f"arith.index_cast {index} : index to i32", self.number, index)
        if self.element == "i32":
            return number
        return self.value(f"arith.sitofp {number} : i32 to {self.element}", self.number, number)

    def position_in_loops(self, loops: int) -> str:
        """For the body of a `linalg.generic`."""
        loop = self.below(loops)
        text = f"linalg.index {loop} : index"
        return self.as_element(self.value(text, operator.itemgetter(loop), "linalg.index"))

    def guard(self) -> None:
        """An assertion that holds."""
        holds = self.value(f"arith.cmpi sgt, %n, {self.constant(0)} : index")
        self.line(f'cf.assert {holds}, "guard"')

    def computed(self, number: int) -> str:
        """That number, in a form that only running the program reveals."""
        operation = "arith.addi" if number >= INDEX_ARGUMENT else "arith.subi"
        text = f"{operation} %n, {self.constant(abs(number - INDEX_ARGUMENT))} : index"
        return self.value(text, lambda: number)

    def either(self, first: int, second: int) -> Index:
        condition = self.one_of(self.conditions)
        text = f"arith.select {condition}, {self.constants([first, second])} : index"
        name = self.value(text, lambda holds: first if holds else second, condition)
        return Index(name, (first, second))

    def offset(self, highest: int) -> tuple[int | None, Index]:
        """A position up to `highest`, and its value if that is static."""
        fitting = [index for index in self.indices if max(index.values) <= highest]
        if fitting and self.chance(60 if len(self.indices) > 1 else 15):
            return None, self.recent(fitting)
        if highest and self.chance(10):
            return None, self.either(self.below(highest + 1), self.below(highest + 1))
        number = self.below(highest + 1)
        return number, Index(str(number), (number,))

    def place(self, shape: Shape) -> list[str]:
        offsets = [self.offset(size - 1) for size in shape]
        return [at.name if fixed is None else self.constant(fixed) for fixed, at in offsets]

    def position(self, shape: Shape) -> str:
        return commas(self.place(shape))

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
            body = self.recorded(elements, lambda: [payload(elements)])
            self.line(f"linalg.yield {body.results[0]} : {self.element}")
        self.line(f"}} -> {output[1]}" if on_tensors else "}")
        names, _, indexing = zip(*operands, strict=True)
        self.means(
            results, lambda f: [run_structured(f, f.read(names), indexing, len(iterators), body)]
        )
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

    @contextmanager
    def concurrently(self) -> Iterator[None]:
        was_concurrent, self.is_concurrent = self.is_concurrent, True
        yield
        self.is_concurrent = was_concurrent
