"""Writes a network's function: its tensors, its weights and the ops that all layers need."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import prod
from random import Random
from typing import NamedTuple

from ..writer import Module, Sizes, Writer, commas, declared, known, typed

# Mostly primes, so that tiles have remainders.
EXTENTS = (1, 2, 3, 4, 5, 5, 7, 7, 8, 11, 12, 13, 16, 17)
MOST_ELEMENTS = 6000
_NOMINAL_BATCH = 4

# Takes the elements of the operands, and gives those of the results.
Body = Callable[..., str]
Indices = Sequence[str]


class Tensor(NamedTuple):
    """Each size that is `None` is the batch."""

    name: str
    shape: Sizes
    element: str

    @property
    def type(self) -> str:
        return tensor_type(self.shape, self.element)

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def is_float(self) -> bool:
        return self.element.startswith("f")

    @property
    def static_axes(self) -> list[int]:
        return [axis for axis, size in enumerate(self.shape) if size is not None]

    @property
    def bytes(self) -> int:
        return volume(self.shape) * int(self.element[1:]) // 8

    def extent(self, axis: int) -> int:
        size = self.shape[axis]
        assert size is not None
        return size


def tensor_type(shape: Sizes, element: str) -> str:
    return f"tensor<{''.join(f'{known(size)}x' for size in shape)}{element}>"


def volume(shape: Sizes) -> int:
    return prod(size or _NOMINAL_BATCH for size in shape)


def resized(shape: Sizes, axis: int, size: int | None) -> Sizes:
    return (*shape[:axis], size, *shape[axis + 1 :])


def loops(count: int) -> list[str]:
    return [f"d{number}" for number in range(count)]


def operands(tensors: Iterable[Tensor]) -> str:
    names, types = zip(*((each.name, each.type) for each in tensors), strict=True)
    return typed(names, types)


class Network(Writer):
    def __init__(self, random: Random) -> None:
        super().__init__(Module(random, "f32"))
        self.parameters: list[tuple[str, str]] = []
        # What a later layer may take as its input.
        self.activations: list[Tensor] = []
        self.results: list[Tensor] = []
        # The number of an argument, and that of the result that replaces it.
        self.updates: list[tuple[int, int]] = []
        self.largest_bytes = 0
        self._shares_starts = self.chance(60)
        self._starts: dict[str, Tensor] = {}

    def parameter(self, type_: str) -> str:
        self.parameters.append((f"%arg{len(self.parameters)}", type_))
        return self.parameters[-1][0]

    def argument(self, shape: Sizes, element: str) -> Tensor:
        return Tensor(self.parameter(tensor_type(shape, element)), shape, element)

    def weights(self, shape: Sizes, element: str) -> Tensor:
        if volume(shape) > 40 or not shape or self.chance(75):
            return self.argument(shape, element)

        def nested(sizes: Sizes) -> str:
            if sizes:
                return f"[{commas([nested(sizes[1:]) for _ in range(sizes[0] or 0)])}]"
            number = self.below(199) - 99
            return f"{number / 113:.4f}" if element.startswith("f") else str(number)

        return self.tensor(f"arith.constant dense<{nested(shape)}> :", shape, element)

    def scalar_constant(self, literal: object, element: str) -> str:
        text = f"arith.constant {literal} : {element}"
        name = next((name for name, each in self._constants.items() if each == text), None)
        self._constants[name := name or self.name("%k")] = text
        return name

    def zero(self, element: str) -> str:
        return self.scalar_constant("0.0" if element.startswith("f") else 0, element)

    def some_scalar(self, element: str) -> str:
        is_float = element.startswith("f")
        return self.scalar_constant(self.one_of([0.3, -0.7] if is_float else [3, -7]), element)

    def size(self, size: int | None) -> str:
        return "%batch" if size is None else str(size)

    def tensor(self, text: str, shape: Sizes, element: str) -> Tensor:
        """`text` is an op up to its result's type."""
        made = Tensor(self.value(f"{text} {tensor_type(shape, element)}"), shape, element)
        self.largest_bytes = max(self.largest_bytes, made.bytes)
        return made

    def empty(self, shape: Sizes, element: str) -> Tensor:
        sizes = commas(["%batch"] * shape.count(None))
        return self._start(f"tensor.empty({sizes}) :", shape, element)

    def filled(self, shape: Sizes, element: str, scalar: str | None = None) -> Tensor:
        empty, scalar = self.empty(shape, element), scalar or self.zero(element)
        text = f"linalg.fill ins({scalar} : {element}) outs({operands([empty])}) ->"
        return self._start(text, shape, element)

    def _start(self, text: str, shape: Sizes, element: str) -> Tensor:
        """Equal ops are one, if the network is written as after CSE."""
        key = text + tensor_type(shape, element)
        if self._shares_starts and key in self._starts:
            return self._starts[key]
        made = self.tensor(text, shape, element)
        if not self.region_depth:
            self._starts[key] = made
        return made

    def alike(self, shape: Sizes, element: str) -> list[Tensor]:
        return [each for each in self.activations if each[1:] == (shape, element)]

    def named(self, op: str, inputs: Sequence[Tensor], start: Tensor, *zeros: str) -> Tensor:
        """`zeros` are the zero points of a quantized op."""
        names, types = [each.name for each in inputs], [each.type for each in inputs]
        ins = typed([*names, *zeros], [*types, *["i32"] * len(zeros)])
        return self.tensor(f"linalg.{op} ins({ins}) outs({operands([start])}) ->", *start[1:])

    def structured(
        self,
        inputs: Sequence[tuple[Tensor, Indices]],
        outputs: Sequence[tuple[Tensor, Indices]],
        loop_count: int,
        body: Body,
    ) -> Tensor:
        """A generic's first result. The loops that do not index that are reductions."""
        both, names = [*inputs, *outputs], loops(loop_count)
        maps = commas([f"affine_map<({commas(names)}) -> ({commas(at)})>" for _, at in both])
        kinds = commas(['"parallel"' if n in outputs[0][1] else '"reduction"' for n in names])
        ins = f"ins({operands(each for each, _ in inputs)}) " if inputs else ""
        starts = [each for each, _ in outputs]
        results = self.values(
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} "
            f"{ins}outs({operands(starts)}) {{",
            len(outputs),
        )
        elements = [self.name("%e") for _ in both]
        self.line(f"^bb0({declared(elements, [each.element for each, _ in both])}):")
        with self.region():
            self.line(f"linalg.yield {body(*elements)} : {commas([s.element for s in starts])}")
        self.line(f"}} -> ({commas([each.type for each in starts])})")
        return starts[0]._replace(name=results[0])

    def mapped(self, inputs: Sequence[Tensor], body: Body, element: str | None = None) -> Tensor:
        """An elementwise op. Inputs broadcast to the first one as in NumPy."""
        first, at = inputs[0], loops(inputs[0].rank)

        def indices(each: Tensor) -> Indices:
            skipped = first.rank - each.rank
            sizes = zip(at[skipped:], each.shape, first.shape[skipped:], strict=True)
            return [loop if own == whole else "0" for loop, own, whole in sizes]

        start = self.empty(first.shape, element or first.element)
        indexed = [(each, indices(each)) for each in inputs]
        return self.structured(indexed, [(start, at)], first.rank, lambda *e: body(*e[:-1]))

    def binary(self, kind: str, left: str, right: str, element: str) -> str:
        is_float = element.startswith("f")
        op = ("maximumf" if is_float else "maxsi") if kind == "max" else kind + "if"[is_float]
        return self.value(f"arith.{op} {left}, {right} : {element}")

    def text(self) -> str:
        results = commas([each.type for each in self.results])
        parameters = commas([f"{name}: {type_}" for name, type_ in self.parameters])
        lines = [
            f"func.func @main({parameters}) -> ({results}) {{",
            *(f"  {name} = {text}" for name, text in self._constants.items()),
            *self._lines,
            f"  return {operands(self.results)}",
            "}",
        ]
        return "\n".join([*self.module.symbols, *lines, ""])
