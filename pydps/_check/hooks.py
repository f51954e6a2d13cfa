"""Makes a program call the checker while it runs. `hooks.mlir` says what each hook is for."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any, NamedTuple

from mlir import ir

from pydps._check.editing import create
from pydps._mlir.ops import body, ops_in

_PREFIX = "__pydps_"


def declare_hooks(module: ir.Module) -> None:
    declarations = ir.Module.parse(files("pydps._check").joinpath("hooks.mlir").read_text("utf-8"))
    for op in ops_in(body(declarations.operation)):
        module.body.append(op)


def define_hook(name: str, function: Callable[..., int | None], arguments: int) -> dict[str, Any]:
    signature = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * arguments)
    return {_PREFIX + name: signature(lambda *values: function(*values) or 0)}


def call_hook(
    name: str, where: ir.InsertionPoint, *arguments: ir.Value | int, results: int = 0
) -> ir.Operation:
    operands = [index(each, where) if isinstance(each, int) else each for each in arguments]
    callee = ir.FlatSymbolRefAttr.get(_PREFIX + name)
    return create("func.call", where, operands, [ir.IndexType.get()] * results, callee=callee)


def index(number: int, where: ir.InsertionPoint) -> ir.Value:
    type_ = ir.IndexType.get()
    value = ir.IntegerAttr.get(type_, number)
    return create("arith.constant", where, [], [type_], value=value).result


def arithmetic(name: str, where: ir.InsertionPoint, *operands: ir.Value) -> ir.Value:
    return create(f"arith.{name}", where, operands, [operands[0].type]).result


def pointer_of(buffer: ir.Value, where: ir.InsertionPoint) -> ir.Value:
    """The address at which the elements of a buffer's allocation start, before any offset."""
    name = "memref.extract_aligned_pointer_as_index"
    return create(name, where, [buffer], [ir.IndexType.get()]).result


def element_bytes(type_: ir.Type) -> int | None:
    """The size of an element, if this is a strided buffer of scalars."""
    if not isinstance(type_, ir.MemRefType) or not _is_strided(type_):
        return None
    element, parts = type_.element_type, 1
    if isinstance(element, ir.ComplexType):
        element, parts = element.element_type, 2
    if isinstance(element, ir.IndexType):
        return 8
    if not isinstance(element, ir.IntegerType | ir.FloatType):
        return None
    return parts << max(int(element.width - 1).bit_length() - 3, 0)


def _is_strided(type_: ir.MemRefType) -> bool:
    try:
        type_.get_strides_and_offset()
    except RuntimeError:
        return False
    return True


class Metadata(NamedTuple):
    offset: ir.Value
    sizes: list[ir.Value]
    strides: list[ir.Value]


def metadata_of(buffer: ir.Value, where: ir.InsertionPoint) -> Metadata:
    type_ = buffer.type
    base = ir.MemRefType.get([], type_.element_type, None, type_.memory_space)
    types = [base, *[ir.IndexType.get()] * (1 + 2 * type_.rank)]
    _, offset, *rest = create("memref.extract_strided_metadata", where, [buffer], types).results
    return Metadata(offset, rest[: type_.rank], rest[type_.rank :])


def address_of(buffer: ir.Value, indices: Sequence[ir.Value], where: ir.InsertionPoint) -> ir.Value:
    """The address of an element, if its size is known. Indices that are left out are zero."""
    size = element_bytes(buffer.type)
    assert size is not None
    position, _, strides = metadata_of(buffer, where)
    for number, stride in zip(indices, strides, strict=False):
        position = arithmetic("addi", where, position, arithmetic("muli", where, number, stride))
    offset = arithmetic("muli", where, position, index(size, where))
    return arithmetic("addi", where, pointer_of(buffer, where), offset)
