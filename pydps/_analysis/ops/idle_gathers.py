"""Finds the generics that read each element of a tensor into the same place.

torch-mlir spells a broadcast of dynamic sizes as a gather, which most often does just that.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mlir import ir

from pydps._analysis.ops.chains import destination_index
from pydps._analysis.ops.tensor_values import is_empty_tensor
from pydps._mlir.ops import (
    DYNAMIC,
    body,
    constant_of,
    defining_op,
    is_tensor,
    ops_in,
    result_number,
    shape_of,
    terminator_of,
)

_EQUAL = 0
_IN_A_GATHER = ("arith.cmpi", "arith.constant", "arith.select", "linalg.index", "tensor.extract")


class _Multiple(NamedTuple):
    """`factor` times an unknown number, or just `factor`."""

    unknown: object
    factor: int


def idle_gathers(ops: Iterable[ir.Operation]) -> Iterator[ir.Operation]:
    """`ops` are those of a function, in order."""
    sizes = _Sizes()
    for op in ops:
        sizes.read(op)
        if op.name == "linalg.generic" and _is_idle(op, sizes):
            yield op


def gathered_by(op: ir.Operation) -> ir.Value:
    return terminator_of(body(op)).operands[0].owner.operands[0]


def _is_idle(op: ir.Operation, sizes: _Sizes) -> bool:
    *inner, end = ops_in(body(op))
    reads = [each for each in inner if each.name == "tensor.extract"]
    if len(op.operands) != 1 or len(reads) != 1 or any(o.name not in _IN_A_GATHER for o in inner):
        return False
    source, *indices = reads[0].operands
    return bool(
        list(op.results.types) == [source.type]
        and list(end.operands) == [reads[0].result]
        and op.attributes["indexing_maps"][0].value == ir.AffineMap.get_identity(len(indices))
        and all(
            sizes.along(source, axis) == (size := sizes.along(op.operands[0], axis))
            and _is_the_loop(index, op, axis, size, sizes)
            for axis, index in enumerate(indices)
        )
    )


def _is_the_loop(
    index: ir.Value, op: ir.Operation, axis: int, size: _Multiple, sizes: _Sizes
) -> bool:
    """Whether it is `linalg.index axis`, or that unless the size is 1, and else 0."""
    maker = defining_op(index)
    if maker is not None and maker.name == "arith.select":
        test, zero, index = maker.operands
        comparison, maker = defining_op(test), defining_op(index)
        if not (
            constant_of(zero) == 0
            and comparison is not None
            and comparison.name == "arith.cmpi"
            and comparison.attributes["predicate"].value == _EQUAL
            and list(map(sizes.of, comparison.operands)) == [size, _Multiple(None, 1)]
        ):
            return False
    is_index = maker is not None and maker.name == "linalg.index" and maker.parent == op
    return bool(maker is not None and is_index and maker.attributes["dim"].value == axis)


class _Sizes:
    """Follows a batch through the products and exact quotients that reshapes make of it."""

    def __init__(self) -> None:
        self._known: dict[object, _Multiple] = {}

    def of(self, number: ir.Value) -> _Multiple:
        constant = constant_of(number) if isinstance(number.type, ir.IndexType) else None
        return (
            self._known.get(number, _Multiple(number, 1))
            if constant is None
            else _Multiple(None, constant)
        )

    def along(self, tensor: ir.Value, axis: int) -> _Multiple:
        size = tensor.type.shape[axis]
        unknown = _Multiple((tensor, axis), 1)
        return (
            self._known.get((tensor, axis), unknown) if size == DYNAMIC else _Multiple(None, size)
        )

    def read(self, op: ir.Operation) -> None:
        for result in op.results:
            if is_tensor(result.type):
                axes = [n for n, size in enumerate(shape_of(result.type)) if size == DYNAMIC]
                found = self._dynamic_sizes(op, result, axes) if axes else []
                self._known.update(zip(((result, axis) for axis in axes), found, strict=False))
            elif isinstance(result.type, ir.IndexType) and (number := self._number(op)):
                self._known[result] = number

    def _dynamic_sizes(
        self, op: ir.Operation, result: ir.Value, axes: list[int]
    ) -> list[_Multiple]:
        if is_empty_tensor(result):
            return list(map(self.of, op.operands))
        if op.name == "tensor.expand_shape" and len(op.operands) == 1 + len(axes):
            return list(map(self.of, list(op.operands)[1:]))
        # A loop may give back a tensor of another size.
        start = None if op.name == "scf.for" else destination_index(op, result_number(result))
        return [] if start is None else [self.along(op.operands[start], axis) for axis in axes]

    def _number(self, op: ir.Operation) -> _Multiple | None:
        if op.name == "tensor.dim":
            tensor, axis = op.operands[0], constant_of(op.operands[1])
            is_known = axis is not None and 0 <= axis < len(shape_of(tensor.type))
            return self.along(tensor, axis) if axis is not None and is_known else None
        if op.name == "affine.apply" and len(op.operands) == 1:
            product, given = op.attributes["map"].value.results[0], self.of(op.operands[0])
            is_scaled = (
                isinstance(product, ir.AffineMulExpr)
                and isinstance(product.lhs, ir.AffineSymbolExpr | ir.AffineDimExpr)
                and isinstance(product.rhs, ir.AffineConstantExpr)
            )
            return given._replace(factor=given.factor * product.rhs.value) if is_scaled else None
        if op.name in ("arith.muli", "arith.divsi") and (by := constant_of(op.operands[1])):
            given = self.of(op.operands[0])
            if op.name == "arith.muli":
                return given._replace(factor=given.factor * by)
            return None if given.factor % by else given._replace(factor=given.factor // by)
        return None
