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
from pydps._mlir.regroupings import static_volume

_EQUAL, _LESS = 0, 2
_MOST_FACTOR = 1 << 31
_IN_A_GATHER = ("arith.cmpi", "arith.constant", "arith.select", "linalg.index", "tensor.extract")


class _Multiple(NamedTuple):
    """`factor` times an unknown number, or just `factor`."""

    unknown: object
    factor: int

    def scaled(self, factor: int, divisor: int = 1) -> _Multiple | None:
        """None unless the quotient is exact, and the product too small to wrap around."""
        product = self.factor * factor
        is_exact = divisor and product % divisor == 0 and abs(product) < _MOST_FACTOR
        return _Multiple(self.unknown, product // divisor) if is_exact else None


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
    """Whether it is `linalg.index axis`, or 0 in its place where the size is 1."""
    if constant_of(index) == 0:
        return size == _Multiple(None, 1)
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
        constant = constant_of(number) if _holds_any_size(number) else None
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
            elif _holds_any_size(result) and (number := self._number(op)):
                self._known[result] = number

    def _dynamic_sizes(
        self, op: ir.Operation, result: ir.Value, axes: list[int]
    ) -> list[_Multiple]:
        if is_empty_tensor(result):
            return list(map(self.of, op.operands))
        if op.name == "tensor.expand_shape" and len(op.operands) == 1 + len(axes):
            return list(map(self.of, list(op.operands)[1:]))
        if op.name in ("tensor.collapse_shape", "tensor.reshape"):
            source, new = op.operands[0], shape_of(result.type)
            if len(axes) != 1 or (old := shape_of(source.type)).count(DYNAMIC) != 1:
                return []
            given = self.along(source, old.index(DYNAMIC))
            size = given.scaled(static_volume(old), static_volume(new))
            return [size] if size else []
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
            return given.scaled(product.rhs.value) if is_scaled else None
        if op.name in ("arith.muli", "arith.divsi") and (by := constant_of(op.operands[1])):
            given = self.of(op.operands[0])
            return given.scaled(by) if op.name == "arith.muli" else given.scaled(1, by)
        if op.name == "arith.index_cast" and _holds_any_size(op.operands[0]):
            given = self.of(op.operands[0])
            return given if _is_a_size(given) else None
        if op.name == "arith.select" and self._asks_if_a_size_is_negative(op.operands[0]):
            return self.of(op.operands[2])
        return None

    def _asks_if_a_size_is_negative(self, test: ir.Value) -> bool:
        """torch-mlir does, for the -1 that a view may be given."""
        op = defining_op(test)
        if op is None or op.name != "arith.cmpi" or op.attributes["predicate"].value != _LESS:
            return False
        left, right = map(self.of, op.operands)
        return _is_a_size(left) and right == _Multiple(None, 0)


def _is_a_size(number: _Multiple) -> bool:
    """Whether it is that of a tensor's axis, so that it is not negative and fits an `index`."""
    return isinstance(number.unknown, tuple) and number.factor == 1


def _holds_any_size(number: ir.Value) -> bool:
    return str(number.type) in ("index", "i64")
