"""Passes a user's NumPy arrays to compiled code without copying, or refuses them."""

import math
from typing import Any

import numpy as np

from pydps._check.abi import Descriptor, row_major_strides
from pydps._check.calling_convention import Parameter
from pydps._check.value_types import Array, Shape, ValueType, describe_shape
from pydps._errors import Error


def aligned_empty(shape: Shape, dtype: np.dtype[Any], alignment: int) -> Array:
    size = math.prod(shape) * dtype.itemsize
    memory = np.empty(size + alignment, np.uint8)
    start = -memory.ctypes.data % alignment
    return memory[start : start + size].view(dtype).reshape(shape)


def as_scalar(value: object, type_: ValueType, label: str) -> Array:
    given = np.asarray(value)
    kinds = "iuf" if type_.is_float else "biu"
    if given.ndim or not (given.dtype == type_.dtype or given.dtype.kind in kinds):
        raise Error(f"error: {label} must be a scalar of type {type_.text}, not {_name(value)}")
    scalar = type_.copy_of(given.astype(type_.dtype))
    if not type_.is_float and scalar.item() != given.item():
        raise Error(f"error: {label} is {value}, which does not fit {type_.text}")
    return scalar


def as_descriptor(array: object, parameter: Parameter, label: str) -> Descriptor:
    type_ = parameter.type
    if not isinstance(array, np.ndarray):
        raise Error(f"error: {label} must be a NumPy array for {type_.text}, not {_name(array)}")
    if array.dtype != type_.dtype:
        raise Error(f"error: {label} must have dtype {type_.dtype}, not {array.dtype}")
    if not type_.admits(array.shape):
        shapes = f"{describe_shape(type_.shape)}, not {describe_shape(array.shape)}"
        raise Error(f"error: {label} must have shape {shapes}")
    alignment = max(parameter.alignment, type_.dtype.alignment)
    if array.size and array.ctypes.data % alignment:
        raise Error(f"error: {label} must be aligned to {alignment} bytes")

    wanted = row_major_strides(array.shape) if type_.strides is None else type_.strides
    strides = []
    for size, step, stride in zip(array.shape, array.strides, wanted, strict=True):
        stride = step // array.itemsize if stride is None else stride
        if size > 1 and array.size and step != stride * array.itemsize:
            layout = "be C-contiguous" if type_.strides is None else "have the strides"
            raise Error(
                f"error: {label} must {layout} for {type_.text}, "
                f"but its strides are {describe_shape(array.strides)} bytes"
            )
        strides.append(stride)
    offset = type_.offset or 0
    base = array.ctypes.data - offset * array.itemsize
    return Descriptor(base, base, offset, array.shape, tuple(strides))


def _name(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of {value.dtype} with shape {describe_shape(value.shape)}"
    return type(value).__name__
