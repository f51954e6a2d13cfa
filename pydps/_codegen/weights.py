"""Reads the elements of constants, and hands large ones to LLVM as bytes."""

import re
from math import prod
from typing import Any, Literal

import numpy as np
from mlir import ir

from pydps._codegen.references import symbols_in
from pydps._errors import Error
from pydps._mlir.building import integer
from pydps._mlir.diagnostics import printable
from pydps._mlir.ops import is_dense

_DTYPES = {
    **{f"f{width}": f"float{width}" for width in (16, 32, 64)},
    **{f"i{width}": f"int{width}" for width in (8, 16, 32, 64)},
}
# A resource's bytes follow four that give their alignment.
_RESOURCE = re.compile(r'"0x[0-9A-F]{8}([0-9A-F]*)"\s*}\s*}\s*#-}')
_MANY_ELEMENTS = 1024


class MissingDataError(Error):
    """A resource has been left out of the input."""


def has_plain_elements(value: ir.Attribute | None) -> bool:
    return value is not None and is_dense(value) and _dtype_of(value) is not None


def _dtype_of(value: ir.Attribute) -> str | None:
    """NumPy has no `bf16`, but the bits of a resource will do."""
    element, is_resource = str(value.type.element_type), not isinstance(value, ir.DenseElementsAttr)
    return "int16" if element == "bf16" and is_resource else _DTYPES.get(element)


def elements_of(global_: ir.Operation, key: str) -> np.ndarray[Any, Any]:
    """The attribute `key`, as a flat array."""
    value = global_.attributes[key]
    if isinstance(value, ir.DenseElementsAttr):
        return np.ravel(value)
    # The bindings show a resource only in print.
    alone = ir.Module.create()
    global_.clone(ir.InsertionPoint(alone.body))
    found = _RESOURCE.search(alone.operation.get_asm(assume_verified=True))
    dtype = np.dtype(_dtype_of(value))
    if found is None or len(found[1]) != 2 * dtype.itemsize * prod(value.type.shape):
        raise MissingDataError(printable(f"the data of {value} is left out, or has another size"))
    return np.frombuffer(bytes.fromhex(found[1]), dtype)


def spell_weights_as_bytes(module: ir.Operation, byte_order: Literal["little", "big"]) -> None:
    """LLVM's programs exchange text, in which a string is twenty times as fast as an array."""
    for op in symbols_in(module).values():
        value = op.attributes.get("value") if op.name == "llvm.mlir.global" else None
        if not has_plain_elements(value) or getattr(value, "is_splat", False):
            continue
        elements = elements_of(op, "value")
        if elements.size >= _MANY_ELEMENTS:
            content = elements.astype(elements.dtype.newbyteorder(byte_order)).tobytes()
            stated = getattr(op.attributes.get("alignment"), "value", 1)
            op.attributes["alignment"] = integer(max(stated, elements.itemsize))
            op.attributes["value"] = ir.StringAttr.get(content)
            type_ = ir.Type.parse(f"!llvm.array<{len(content)} x i8>")
            op.attributes["global_type"] = ir.TypeAttr.get(type_)
