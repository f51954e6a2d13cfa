"""Constants with one value throughout, and those that only seem to have."""

from __future__ import annotations

from typing import Any

import numpy as np

from .buffer_ops import Statement
from .nests import NestWriter
from .tensor_functions import TensorFunctionWriter
from .tensor_ops import Maker
from .tensor_values import Tensor
from .views import MemRef, View
from .writer import Shape, Writer


def _some_splat(draw: Writer, shape: Shape) -> tuple[str, Any]:
    """An attribute, and its value. The two zeros compare equal, but are not the same."""
    number = draw.number(draw.one_of([0.0, 0.0, -0.0, -0.0, 1.0, -2.0]))
    values = np.full(shape, number)
    if draw.chance(85):
        return f"dense<{number}>", values
    values.flat[-1] = -number if draw.chance(60) else 3
    return f"dense<{values.tolist()}>", values


class SplatGlobalWriter(NestWriter):
    def statement_weights(self) -> dict[Statement, int]:
        return super().statement_weights() | {self.copy_a_splat: 6}

    def copy_a_splat(self) -> None:
        shape, symbol = self.some_shape(), self.name("@s")
        type_, is_mutable = MemRef(self.element, shape), not self.is_concurrent and self.chance(20)
        declaration = f"{'constant ' * (not is_mutable)}{symbol} : {type_}"
        self.module.symbols.append(
            f'memref.global "private" {declaration} = {_some_splat(self, shape)[0]}'
        )
        name = self.value(f"memref.get_global {symbol} : {type_}")
        splat = View(name, type_, (self.new_place(shape),), is_mutable)
        target = self.allocate(shape) if self.chance(60) else self.destination(shape)
        self.copy(splat, target)
        if self.chance(60):
            self.store(target)
        if is_mutable and self.nesting == 0 and self._is_main:  # The next call sees it.
            self.store(splat)
        self.use(target)


class SplatTensorWriter(TensorFunctionWriter):
    def makers(self) -> dict[Maker, int]:
        return super().makers() | {self._splat: 2, self._update_a_splat: 6}

    def accumulator(self, shape: Shape) -> Tensor:
        return self._splat(shape) if self.chance(25) else super().accumulator(shape)

    def _splat(self, shape: Shape) -> Tensor:
        text, values = _some_splat(self, shape)
        self.fills.append(self.new(f"arith.constant {text} :", shape, None, lambda: values))
        return self.fills[-1]

    def _update_a_splat(self, shape: Shape) -> Tensor:
        return self.insert(self.scalar(), self._splat(shape))
