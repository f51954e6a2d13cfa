"""Straight-line code on tensors."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from .meaning import Frame, operation_of, updated
from .tensor_values import Tensor, TensorValues, Window, same
from .writer import Shape, commas, declared, fits, typed

Maker = Callable[[Shape], Tensor | None]


def inserted(frame: Frame, part: Tensor, whole: Any, window: Window) -> Any:
    return updated(whole, window.places(frame), frame[part.name].reshape(window.extents))


def _contracted(left: Any, right: Any, total: Any) -> Any:
    """In the order of the loops, since rounding depends on it."""
    for column, row in zip(left.T, right, strict=True):
        total = total + np.multiply.outer(column, row)
    return total


class TensorWriter(TensorValues):
    def makers(self) -> dict[Maker, int]:
        return {
            self.elementwise: 10,
            self._arithmetic: 2,
            self.fill: 2,
            self._contract: 4,
            self._transpose: 4,
            self._broadcast_or_reduce: 3,
            self._copy: 3,
            self.extract_slice: 4,
            self._insert_slice: 6,
            self._pad: 3,
            self._concat: 3,
            self._reshape: 3,
            self._insert: 3,
            self._select: 1,
            self._from_scalars: 1,
        }

    def make(self, shape: Shape) -> Tensor:
        return self.weighted(self.makers())(shape) or self.elementwise(shape)

    def _structured(
        self, op: str, inputs: Sequence[Tensor], output: Tensor, meaning: Callable[..., Any]
    ) -> Tensor:
        """`meaning` gets the inputs and the output."""
        ins = typed([tensor.name for tensor in inputs], [tensor.type for tensor in inputs])
        text = f"{op} ins({ins}) outs({output}) ->"
        return self.new(text, output.shape, output.sizes, meaning, *inputs, output)

    def elementwise(self, shape: Shape, first: Tensor | None = None) -> Tensor:
        inputs = [first or self.pick(shape), *(self.pick(shape) for _ in range(self.below(2)))]
        if len(inputs) == 2 and self.chance(40):
            op, output = "linalg." + self.one_of(["add", "sub", "mul"]), self.destination(shape)
            return self._structured(op, inputs, output, lambda a, b, _: operation_of(op)(a, b))
        operands = [tensor.operand() for tensor in inputs]
        if len(shape) == 2 and self.chance(25):
            operands.append(self.pick(shape[::-1]).operand("j, i"))
        reads_output = self.chance(20)
        output = self.accumulator(shape) if reads_output else self.destination(shape)
        used, loops = len(operands) + reads_output, ["parallel"] * len(shape)
        name = self.generic(operands, output.operand(), loops, lambda e: self.combine(e[:used]))
        return self.like(output, name)

    def _arithmetic(self, shape: Shape) -> Tensor:
        left, op = self.pick(shape), self.arithmetic()
        right = self.pick(shape, left.sizes)
        text = f"{op} {left.name}, {right.name} :"
        return self.new(text, shape, left.sizes, operation_of(op), left, right)

    def _select(self, shape: Shape) -> Tensor:
        left = self.pick(shape)
        operands = [self.recent(self.conditions), left.name, self.pick(shape, left.sizes).name]
        return self.new(
            f"arith.select {commas(operands)} :", shape, left.sizes, np.where, *operands
        )

    def _from_scalars(self, shape: Shape) -> Tensor:
        if self.chance(50):
            value = self.scalar()
            return self.new(
                f"tensor.splat {value} :", shape, None, lambda x: np.full(shape, x), value
            )
        values = [self.scalar() for _ in range(math.prod(shape))]
        text = f"tensor.from_elements {commas(values)} :"
        return self.new(text, shape, None, lambda *each: np.reshape(each, shape), *values)

    def _copy(self, shape: Shape) -> Tensor:
        source, kind = self.pick(shape), self.weighted({"linalg": 4, "alloc": 1, "materialize": 1})
        if kind == "linalg":
            return self._structured("linalg.copy", [source], self.destination(shape), same)
        text = f"bufferization.alloc_tensor() copy({source.name}) :"
        if kind == "materialize":
            target = self.destination(shape, source.sizes)
            text = (
                f"bufferization.materialize_in_destination {source.name} in {target.name}"
                f" : ({source.type}, {target.type}) ->"
            )
        return self.new(text, shape, source.sizes, same, source)

    def _contract(self, shape: Shape) -> Tensor:
        inner = shape[0] if self.chance(70) else 2
        inputs = [self.pick((shape[0], inner)), self.pick((inner, *shape[1:]))]
        op = "linalg.matmul" if len(shape) == 2 else "linalg.matvec"
        return self._structured(op, inputs, self.accumulator(shape), _contracted)

    def _transpose(self, shape: Shape) -> Tensor:
        source = self.pick(shape[::-1])
        output = self.destination(shape, source.sizes[::-1])
        if len(shape) == 2:
            op = f"linalg.transpose ins({source}) outs({output}) permutation = [1, 0]"
            return self.like(output, self.value(op, np.transpose, source.name))
        inputs = [source.operand(f"{shape[0] - 1} - i")]
        return self.like(
            output, self.generic(inputs, output.operand(), ["parallel"], itemgetter(0))
        )

    def _broadcast_or_reduce(self, shape: Shape) -> Tensor:
        if len(shape) == 1:
            inputs = [self.pick((shape[0], self.one_of(self.shapes)[-1])).operand()]
            output, loops = self.accumulator(shape), ["parallel", "reduction"]
            return self.like(output, self.generic(inputs, output.operand(), loops, self.combine))
        kept, output = self.below(2), self.destination(shape)
        source = self.pick((shape[kept],), (output.sizes[kept],))
        op = f"linalg.broadcast ins({source}) outs({output}) dimensions = [{1 - kept}]"

        def repeated(vector: Any) -> Any:
            return np.broadcast_to(np.expand_dims(vector, 1 - kept), shape)

        return self.like(output, self.value(op, repeated, source.name))

    def _insert_slice(self, shape: Shape) -> Tensor:
        part_shape = self.one_of([s for s in self.shapes if fits(s, shape)] or [shape])
        target = self.accumulator(shape) if self.chance(30) else self.pick(shape)
        if self.chance(40):  # Take a part out, update it and put it back, or elsewhere.
            window = self.window(shape, part_shape, part_shape)
            old = self.take(target, window, part_shape, part_shape)
            part = self.cast(self.elementwise(part_shape, old), part_shape)
            window = window if self.chance(70) else self.window(shape, part_shape, part_shape)
        else:
            part = self.elementwise(part_shape) if self.chance(60) else self.pick(part_shape)
            window = self.window(shape, part_shape, part.sizes)
        return self.put(part, target, window)

    def put(self, part: Tensor, target: Tensor, window: Window) -> Tensor:
        op = f"tensor.insert_slice {part.name} into {target.name}{window} : {part.type} into"
        whole = self.new(op, target.shape, target.sizes)
        self.means([whole.name], lambda frame: [inserted(frame, part, frame[target.name], window)])
        return whole

    def padding(self, counters: list[str]) -> str:
        return self.scalar()

    def _pad(self, shape: Shape) -> Tensor | None:
        smaller = [s for s in self.shapes if len(s) == len(shape) and s != shape and fits(s, shape)]
        if self.chance(8):
            source = self.empty((0, *shape[1:]))
        elif smaller:
            inner = self.one_of(smaller)
            source = self.elementwise(inner) if self.chance(50) else self.pick(inner)
        else:
            return None
        margins = [outer - size for outer, size in zip(shape, source.shape, strict=True)]
        low = [self.below(margin + 1) for margin in margins]
        high = [margin - below for margin, below in zip(margins, low, strict=True)]
        sizes = tuple(None if n is None else m for n, m in zip(source.sizes, shape, strict=True))
        name = self.value(f"tensor.pad {source.name} low[{commas(low)}] high[{commas(high)}] {{")
        around = self.element_by_element(shape, self.padding)
        padded = self.add(name, shape, sizes)
        self.line(f"}} : {source.type} to {padded.type}")
        inside = tuple(slice(at, at + size) for at, size in zip(low, source.shape, strict=True))
        self.means([name], lambda frame: [updated(around(frame), inside, frame[source.name])])
        return padded

    def element_by_element(
        self, shape: Shape, body: Callable[[list[str]], str]
    ) -> Callable[[Frame], Any]:
        """Write the region of a pad or a generate. Returns how to compute all its elements."""
        counters = [self.name("%i") for _ in shape]
        self.line(f"^bb0({declared(counters, ['index'] * len(shape))}):")
        with self.region():
            block = self.recorded(counters, lambda: [body(counters)])
            self.line(f"tensor.yield {block.results[0]} : {self.element}")
        return lambda f: np.reshape([block.run(f, *at)[0] for at in np.ndindex(*shape)], shape)

    def _concat(self, shape: Shape) -> Tensor | None:
        axis = self.below(len(shape))
        if shape[axis] < 4:
            return None
        first = self.one_of([2, shape[axis] // 2])
        shapes = [(*shape[:axis], n, *shape[axis + 1 :]) for n in (first, shape[axis] - first, 0)]
        parts = [self.elementwise(s) if self.chance(50) else self.pick(s) for s in shapes[:2]]
        if self.chance(15):
            parts.insert(self.below(3), self.empty(shapes[2]))
        names, types = commas([p.name for p in parts]), commas([p.type for p in parts])
        is_open = any(part.sizes[axis] is None for part in parts)
        sizes = tuple(None if at == axis and is_open else size for at, size in enumerate(shape))
        text = f"tensor.concat dim({axis}) {names} : ({types}) ->"
        return self.new(text, shape, sizes, lambda *each: np.concatenate(each, axis), *parts)

    def _reshape(self, shape: Shape) -> Tensor | None:
        total = math.prod(shape)
        if len(shape) == 2:
            source = self.pick((total,), (total,))
            groups = f"[[0, 1]] output_shape [{commas(shape)}]"
            op = f"tensor.expand_shape {source.name} {groups} : {source.type} into"
            return self.new(op, shape, None, lambda array: array.reshape(shape), source)
        matrices = [t for t in self.tensors if len(t.shape) == 2 and math.prod(t.shape) == total]
        if not matrices:
            return None
        source = self.recent(matrices)
        op = f"tensor.collapse_shape {source.name} [[0, 1]] : {source.type} into"
        return self.new(op, shape, (None,) if None in source.sizes else shape, np.ravel, source)

    def _insert(self, shape: Shape) -> Tensor:
        element, target = self.extract(self.pick(self.some_shape())), self.pick(shape)
        if self.chance(30):
            self.conditions.append(self.compare(element, self.scalar()))
        self.scalars.append(self.combine([element, self.scalars[-1]]))
        return self.insert(self.scalars[-1], target)

    def insert(self, element: str, target: Tensor) -> Tensor:
        at = self.place(target.shape)
        text = f"tensor.insert {element} into {target.name}[{commas(at)}] :"

        def meaning(array: Any, element: Any, *at: int) -> Any:
            return updated(array, at, element)

        return self.new(text, target.shape, target.sizes, meaning, target, element, *at)
