"""Follows a batch through the products and exact quotients that reshapes make of it."""

from __future__ import annotations

from typing import NamedTuple

from mlir import ir

from pydps._analysis.ops.chains import destination_index
from pydps._analysis.ops.tensor_values import is_empty_tensor
from pydps._mlir.ops import DYNAMIC, constant_of, defining_op, is_tensor, result_number, shape_of
from pydps._mlir.regroupings import static_volume

_LESS = 2
_MOST_FACTOR = 1 << 31


class Multiple(NamedTuple):
    """`factor` times an unknown number, or just `factor`."""

    unknown: object
    factor: int

    def scaled(self, factor: int, divisor: int = 1) -> Multiple | None:
        """None unless the quotient is exact, and the product too small to wrap around."""
        product = self.factor * factor
        is_exact = divisor and product % divisor == 0 and abs(product) < _MOST_FACTOR
        return Multiple(self.unknown, product // divisor) if is_exact else None


class SizeMultiples:
    """Give `read` the ops of a function in order."""

    def __init__(self) -> None:
        self._known: dict[object, Multiple] = {}

    def of(self, number: ir.Value) -> Multiple:
        constant = constant_of(number) if _holds_any_size(number) else None
        return (
            self._known.get(number, Multiple(number, 1))
            if constant is None
            else Multiple(None, constant)
        )

    def of_tensor(self, tensor: ir.Value) -> list[Multiple]:
        return [self.along(tensor, axis) for axis in range(len(shape_of(tensor.type)))]

    def along(self, tensor: ir.Value, axis: int) -> Multiple:
        size = tensor.type.shape[axis]
        unknown = Multiple((tensor, axis), 1)
        return self._known.get((tensor, axis), unknown) if size == DYNAMIC else Multiple(None, size)

    def read(self, op: ir.Operation) -> None:
        for result in op.results:
            if is_tensor(result.type):
                axes = [n for n, size in enumerate(shape_of(result.type)) if size == DYNAMIC]
                found = self._dynamic_sizes(op, result, axes) if axes else []
                self._known.update(zip(((result, axis) for axis in axes), found, strict=False))
            elif _holds_any_size(result) and (number := self._number(op)):
                self._known[result] = number

    def _dynamic_sizes(self, op: ir.Operation, result: ir.Value, axes: list[int]) -> list[Multiple]:
        if is_empty_tensor(result):
            return list(map(self.of, op.operands))
        if op.name == "tensor.expand_shape" and len(op.operands) == 1 + len(axes):
            return list(map(self.of, list(op.operands)[1:]))
        if op.name == "tensor.extract_slice":
            first = 1 + op.attributes["operandSegmentSizes"][1]
            return list(map(self.of, list(op.operands)[first : first + len(axes)]))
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

    def _number(self, op: ir.Operation) -> Multiple | None:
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
        return _is_a_size(left) and right == Multiple(None, 0)


def _is_a_size(number: Multiple) -> bool:
    """Whether it is that of a tensor's axis, so that it is not negative and fits an `index`."""
    return isinstance(number.unknown, tuple) and number.factor == 1


def _holds_any_size(number: ir.Value) -> bool:
    return str(number.type) in ("index", "i64")
