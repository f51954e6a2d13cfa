"""Slices whose sizes only the run knows. Such tensors are never picked as operands."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .meaning import Frame, updated
from .tensor_functions import TensorFunctionWriter
from .tensor_values import Tensor
from .writer import commas


@dataclass(frozen=True)
class Band:
    """All of a tensor, but for one axis. Each bound is the name of an index, or a number."""

    axis: int
    start: str
    extent: str

    def places(self, frame: Frame) -> Any:
        start, extent = frame.read([self.start, self.extent])
        return (*[slice(None)] * self.axis, slice(start, start + extent))

    def along(self, value: Any, others: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(value if axis == self.axis else other for axis, other in enumerate(others))


class SliceWriter(TensorFunctionWriter):
    def index(self, op: str, expressions: str, operand: str) -> str:
        """An `affine.apply`, `min` or `max` of expressions of `i`, which Python reads too."""
        pick = max if op == "max" else min
        compute = eval(f"lambda i: ({expressions},)")
        text = f"affine.{op} affine_map<(i) -> ({expressions})>({operand})"
        return self.value(text, lambda i: pick(compute(i)), operand)

    def dim(self, tensor: Tensor, axis: int) -> str:
        text = f"tensor.dim {tensor.name}, {self.constant(axis)} : {tensor.type}"
        return self.value(text, lambda array: array.shape[axis], tensor.name)

    def extents(self, tensor: Tensor) -> list[str]:
        sizes = enumerate(tensor.sizes)
        return [self.dim(tensor, axis) if size is None else str(size) for axis, size in sizes]

    def spell(self, band: Band, whole: Tensor) -> str:
        rank = len(whole.sizes)
        starts = band.along(band.start, [0] * rank)
        extents = band.along(band.extent, self.extents(whole))
        return f"[{commas(starts)}] [{commas(extents)}] [{commas([1] * rank)}]"

    def cut(self, whole: Tensor, band: Band) -> Tensor:
        size = int(band.extent) if band.extent.isdigit() else None
        part = replace(whole, sizes=band.along(size, whole.sizes))
        window = self.spell(band, whole)
        name = self.value(
            f"tensor.extract_slice {whole.name}{window} : {whole.type} to {part.type}"
        )
        self.means([name], lambda frame: [frame[whole.name][band.places(frame)]])
        return replace(part, name=name)

    def paste(self, part: Tensor, whole: Tensor, band: Band) -> Tensor:
        window = self.spell(band, whole)
        name = self.value(
            f"tensor.insert_slice {part.name} into {whole.name}{window}"
            f" : {part.type} into {whole.type}"
        )
        self.means([name], lambda f: [updated(f[whole.name], band.places(f), f[part.name])])
        return replace(whole, name=name)

    def join(self, axis: int, *parts: Tensor) -> Tensor:
        sizes = [part.sizes[axis] for part in parts]
        total = None if None in sizes else sum(sizes)
        whole = replace(parts[0], sizes=Band(axis, "", "").along(total, parts[0].sizes))
        names, types = [part.name for part in parts], commas([part.type for part in parts])
        text = f"tensor.concat dim({axis}) {commas(names)} : ({types}) -> {whole.type}"
        return replace(
            whole, name=self.value(text, lambda *each: np.concatenate(each, axis), *names)
        )

    def empty_like(self, model: Tensor) -> Tensor:
        sizes = commas([each for each in self.extents(model) if not each.isdigit()])
        text = f"tensor.empty({sizes}) : {model.type}"
        return replace(model, name=self.value(text, np.zeros_like, model.name))

    def apply(self, output: Tensor, *inputs: Tensor, accumulates: bool = False) -> Tensor:
        loops, used = ["parallel"] * len(output.sizes), len(inputs) + accumulates
        operands = [each.operand() for each in inputs]
        name = self.generic(operands, output.operand(), loops, lambda e: self.combine(e[:used]))
        return replace(output, name=name)

    def wrap_around(self, output: Tensor, source: Tensor) -> Tensor:
        """Fill the output from the source's last elements, whatever their sizes."""
        sizes = [self.dim(source, axis) for axis in range(len(source.sizes))]

        def payload(_: list[str]) -> str:
            at = []
            for axis, size in enumerate(sizes):
                text = f"linalg.index {axis} : index"
                counter = self.value(text, lambda point, axis=axis: point[axis], "linalg.index")
                rest = self.value(f"arith.remui {counter}, {size} : index", np.mod, counter, size)
                rest = self.value(f"arith.subi {size}, {rest} : index", np.subtract, size, rest)
                text = f"arith.subi {rest}, {self.constant(1)} : index"
                at.append(self.value(text, lambda number: number - 1, rest))
            text = f"tensor.extract {source.name}[{commas(at)}] : {source.type}"
            return self.combine([self.value(text, lambda array, *at: array[at], source.name, *at)])

        loops = ["parallel"] * len(sizes)
        return replace(output, name=self.generic([], output.operand(), loops, payload))
