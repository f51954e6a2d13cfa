"""MLIR's argument and result types, as NumPy sees them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from mlir import ir
from numpy.typing import NDArray

from pydps._check.verdicts import CannotRun

Array = NDArray[Any]
Shape = tuple[int, ...]

_FLOATS: dict[str, Any] = {
    "f16": np.float16,
    "f32": np.float32,
    "f64": np.float64,
    "complex<f32>": np.complex64,
    "complex<f64>": np.complex128,
}


@dataclass(frozen=True)
class ValueType:
    """An argument's or a result's type. None stands for `?`, and for the identity layout."""

    text: str
    kind: Literal["scalar", "memref", "tensor"]
    element: str
    dtype: np.dtype[Any]
    integer_bits: int | None
    shape: tuple[int | None, ...] = ()
    strides: tuple[int | None, ...] | None = None
    offset: int | None = 0

    @property
    def is_shaped(self) -> bool:
        return self.kind != "scalar"

    @property
    def is_float(self) -> bool:
        return self.integer_bits is None

    def admits(self, shape: tuple[int | None, ...]) -> bool:
        return len(shape) == len(self.shape) and all(
            None in (mine, other) or mine == other
            for mine, other in zip(self.shape, shape, strict=True)
        )

    def can_stand_for(self, other: ValueType) -> bool:
        same_sort = (self.is_shaped, self.element) == (other.is_shaped, other.element)
        return same_sort and self.admits(other.shape)

    def as_narrow_as(self, other: ValueType) -> ValueType:
        """This type, with the sizes that `other` has fixed."""
        pairs = zip(self.shape, other.shape, strict=True)
        return replace(
            self, shape=tuple(mine if theirs is None else theirs for mine, theirs in pairs)
        )

    def shape_with(self, dynamic_size: int) -> Shape:
        return tuple(dynamic_size if size is None else size for size in self.shape)

    def copy_of(self, stored: Array) -> Array:
        """Copy values out of memory, where the bits above a narrow integer mean nothing."""
        if self.integer_bits == 1:
            return np.array(stored.view(np.uint8) & 1, dtype=np.bool_)
        values = np.array(stored, order="C")
        spare_bits = 8 * self.dtype.itemsize - (self.integer_bits or 8 * self.dtype.itemsize)
        if spare_bits:
            values <<= spare_bits
            values >>= spare_bits
        return values


def read_type(mlir_type: ir.Type) -> ValueType:
    text = str(mlir_type)
    if not isinstance(mlir_type, ir.MemRefType | ir.RankedTensorType):
        return ValueType(text, "scalar", text, *_read_element(mlir_type, text))
    element = (str(mlir_type.element_type), *_read_element(mlir_type.element_type, text))
    shape = tuple(map(_unless_dynamic, mlir_type.shape))
    if isinstance(mlir_type, ir.RankedTensorType):
        return ValueType(text, "tensor", *element, shape)
    if mlir_type.affine_map == ir.AffineMap.get_identity(len(shape), mlir_type.context):
        return ValueType(text, "memref", *element, shape)
    try:
        strides, offset = mlir_type.get_strides_and_offset()
    except RuntimeError:
        raise CannotRun(f"the layout of {text} is not strided") from None
    layout = tuple(map(_unless_dynamic, strides)), _unless_dynamic(offset)
    return ValueType(text, "memref", *element, shape, *layout)


def _unless_dynamic(value: int) -> int | None:
    return None if value == ir.ShapedType.get_dynamic_size() else value


def _read_element(element: ir.Type, whole: str) -> tuple[np.dtype[Any], int | None]:
    if isinstance(element, ir.BF16Type):
        import ml_dtypes  # It takes longer to load than most checks take.

        return np.dtype(ml_dtypes.bfloat16), None
    if str(element) in _FLOATS:
        return np.dtype(_FLOATS[str(element)]), None
    if isinstance(element, ir.IndexType):
        return np.dtype(np.int64), 64
    if not isinstance(element, ir.IntegerType) or not 1 <= element.width <= 64:
        raise CannotRun(f"values of type {whole} cannot be passed or compared")
    if element.width == 1:
        return np.dtype(np.bool_), 1
    size = next(size for size in (1, 2, 4, 8) if 8 * size >= element.width)
    return np.dtype(f"{'u' if element.is_unsigned else 'i'}{size}"), element.width


def describe_shape(shape: tuple[int | None, ...]) -> str:
    return "[" + ", ".join("?" if size is None else str(size) for size in shape) + "]"
