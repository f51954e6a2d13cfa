"""The tensors in scope. They are values, so any of the right type will do as an operand."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from .flow import FlowWriter
from .meaning import Frame
from .writer import Module, Shape, Sizes, commas, fits, known

# What an empty tensor holds in the oracle. No result may depend on it.
_UNDEFINED = 77


@dataclass(frozen=True)
class Tensor:
    name: str
    element: str
    shape: Shape
    sizes: Sizes

    @property
    def type(self) -> str:
        return f"tensor<{''.join(f'{known(size)}x' for size in self.sizes)}{self.element}>"

    @property
    def buffer_type(self) -> str:
        return self.type.replace("tensor", "memref")

    def operand(self, indexing: str | None = None) -> tuple[str, object, str]:
        return self.name, self.type, indexing or commas("ij"[: len(self.shape)])

    def __str__(self) -> str:
        return f"{self.name} : {self.type}"


@dataclass(frozen=True)
class Window:
    """`texts` spell the `extents`. A start is the name of an index, or a number."""

    starts: Sequence[str]
    texts: Sequence[object]
    extents: Sequence[int]
    steps: Sequence[int]

    def __str__(self) -> str:
        return f"[{commas(self.starts)}] [{commas(self.texts)}] [{commas(self.steps)}]"

    def places(self, frame: Frame) -> Any:
        axes = zip(frame.read(self.starts), self.extents, self.steps, strict=True)
        return np.ix_(*(start + step * np.arange(extent) for start, extent, step in axes))


def same(value: Any, *_: Any) -> Any:
    return value


class TensorValues(FlowWriter):
    def __init__(self, module: Module, shapes: Sequence[Shape], dynamic: int) -> None:
        super().__init__(module)
        self.shapes, self.dynamic = shapes, dynamic
        self.tensors: list[Tensor] = []
        # These are shared between their uses, as they are after CSE.
        self.empties: list[Tensor] = []
        self.fills: list[Tensor] = []

    @contextmanager
    def scope(self) -> Iterator[None]:
        saved = list(self.tensors), list(self.empties), list(self.fills)
        with super().scope():
            yield
        self.tensors, self.empties, self.fills = saved

    def some_shape(self) -> Shape:
        return self.recent(self.tensors).shape if self.chance(60) else self.one_of(self.shapes)

    def add(self, name: str, shape: Shape, sizes: Sizes) -> Tensor:
        self.tensors.append(Tensor(name, self.element, shape, sizes))
        return self.tensors[-1]

    def like(self, model: Tensor, name: str) -> Tensor:
        return self.add(name, model.shape, model.sizes)

    def new(
        self,
        op: str,
        shape: Shape,
        sizes: Sizes | None,
        meaning: Callable[..., Any] | None = None,
        *operands: Tensor | str,
    ) -> Tensor:
        """`op` lacks only its result type."""
        model = Tensor("", self.element, shape, sizes or shape)
        names = (each if isinstance(each, str) else each.name for each in operands)
        return self.like(model, self.value(f"{op} {model.type}", meaning, *names))

    def cast(self, tensor: Tensor, sizes: Sizes) -> Tensor:
        if tensor.sizes == sizes:
            return tensor
        return self.new(f"tensor.cast {tensor} to", tensor.shape, sizes, same, tensor)

    def pick(self, shape: Shape, sizes: Sizes | None = None) -> Tensor:
        fitting = [tensor for tensor in self.tensors if tensor.shape == shape]
        tensor = self.recent(fitting) if fitting else self.extract_slice(shape)
        tensor = tensor or self._numbered(shape)
        return self.cast(tensor, sizes or tensor.sizes)

    def size(self, number: int) -> str:
        axes = [
            (tensor, axis)
            for tensor in self.tensors
            for axis, size in enumerate(tensor.shape)
            if size == number and tensor.sizes[axis] is None
        ]
        if not axes or self.chance(20):
            return self.computed(number)
        tensor, axis = self.one_of(axes)
        text = f"tensor.dim {tensor.name}, {self.constant(axis)} : {tensor.type}"
        return self.value(text, lambda: number)

    def some_sizes(self, shape: Shape) -> Sizes:
        return tuple(None if self.chance(self.dynamic) else size for size in shape)

    def dynamic_sizes(self, shape: Shape, sizes: Sizes) -> str:
        return commas([self.size(n) for n, size in zip(shape, sizes, strict=True) if size is None])

    def empty(self, shape: Shape, sizes: Sizes | None = None) -> Tensor:
        fitting = [e for e in self.empties if e.shape == shape and sizes in (None, e.sizes)]
        if fitting and self.chance(70):
            return self.recent(fitting)
        sizes = sizes or self.some_sizes(shape)
        operands = self.dynamic_sizes(shape, sizes)
        spellings = {
            f"tensor.empty({operands}) :": 22,
            f"bufferization.alloc_tensor({operands}) :": 2,
            f"bufferization.alloc_tensor({operands}) {{memory_space = 1 : i64}} :": 1,
        }
        op = self.weighted(spellings)
        self.new(op, shape, sizes, lambda: np.full(shape, _UNDEFINED, self.number))
        self.empties.append(self.tensors.pop())
        return self.empties[-1]

    def destination(self, shape: Shape, sizes: Sizes | None = None) -> Tensor:
        """For an op that overwrites all of it."""
        return self.empty(shape, sizes) if self.chance(70) else self.pick(shape, sizes)

    def accumulator(self, shape: Shape) -> Tensor:
        fitting = [fill for fill in self.fills if fill.shape == shape]
        if fitting and self.chance(70):
            return self.recent(fitting)
        return self.fill(shape) if self.chance(60) else self.pick(shape)

    def some_numbers(self, shape: Shape) -> tuple[str, Any]:
        """An attribute, and its value."""
        numbers = np.reshape([self.below(7) for _ in range(math.prod(shape))], shape)
        return f"dense<{numbers.astype(self.number).tolist()}>", numbers.astype(self.number)

    def _numbered(self, shape: Shape) -> Tensor:
        """Unlike a fill, this shows when elements change places."""
        if self.chance(30):
            text, numbers = self.some_numbers(shape)
            return self.new(f"arith.constant {text} :", shape, None, lambda: numbers)

        def payload(_: list[str]) -> str:
            return self.combine([self.position_in_loops(len(shape))])

        output, loops = self.empty(shape), ["parallel"] * len(shape)
        return self.like(output, self.generic([], output.operand(), loops, payload))

    def fill(self, shape: Shape) -> Tensor:
        output, value = self.destination(shape), self.scalar()
        op = f"linalg.fill ins({value} : {self.element}) outs({output}) ->"
        self.fills.append(self.new(op, shape, output.sizes, lambda x: np.full(shape, x), value))
        return self.fills[-1]

    def extract(self, source: Tensor) -> str:
        at = self.place(source.shape)
        text = f"tensor.extract {source.name}[{commas(at)}] : {source.type}"
        return self.value(text, lambda array, *at: array[at], source.name, *at)

    def window(self, whole: Shape, part: Shape, sizes: Sizes, may_repeat: bool = False) -> Window:
        extents = list(part)
        texts = [size or self.size(number) for number, size in zip(part, sizes, strict=True)]
        if len(part) < len(whole):
            dropped = self.one_of([axis for axis in (0, 1) if whole[1 - axis] >= part[0]])
            extents.insert(dropped, 1)
            texts.insert(dropped, 1)
            # MLIR tells which of two unit axes is dropped by their strides, and aborts on zeros.
            may_repeat &= part != (1,)
        starts, steps = [], []
        for extent, room in zip(extents, whole, strict=True):
            steps.append(2 if 1 < 2 * extent - 1 <= room and self.chance(25) else 1)
            steps[-1] *= not (may_repeat and self.chance(6))
            starts.append(self.offset(room - 1 - steps[-1] * (extent - 1))[1].name)
        return Window(starts, texts, extents, steps)

    def take(self, source: Tensor, window: Window, shape: Shape, sizes: Sizes) -> Tensor:
        part = self.new(
            f"tensor.extract_slice {source.name}{window} : {source.type} to", shape, sizes
        )
        self.means([part.name], lambda f: [f[source.name][window.places(f)].reshape(shape)])
        return part

    def extract_slice(self, shape: Shape) -> Tensor | None:
        larger = [t for t in self.tensors if t.shape != shape and fits(shape, t.shape)]
        if not larger:
            return None
        source, sizes = self.recent(larger), self.some_sizes(shape)
        return self.take(source, self.window(source.shape, shape, sizes, True), shape, sizes)
