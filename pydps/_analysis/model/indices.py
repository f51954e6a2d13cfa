"""Reads scalar SSA values as symbolic expressions."""

from collections.abc import Callable, Sequence
from functools import reduce

from mlir import ir

from pydps._analysis.model.symbolic import Expr, Recipe, Symbols, atoms_of
from pydps._graphs import post_order
from pydps._mlir.ops import DYNAMIC, defining_op
from pydps._nesting import Nested, unnested

# An atom that nests deeper counts as unknown, since the walks over atoms recurse.
_MAX_DEPTH = 100

_INDEX_OPS = {
    "index.constant": "arith.constant",
    "index.add": "arith.addi",
    "index.sub": "arith.subi",
    "index.mul": "arith.muli",
}
_COMPUTING_OPS = ("affine.apply", "affine.max", "affine.min", "arith.", "memref.dim", *_INDEX_OPS)
_BINARY = ("arith.muli", "arith.minsi", "arith.maxsi", "arith.floordivsi", "arith.ceildivsi")


def computes_a_number(op: ir.Operation) -> bool:
    """Whether the scalar results of `op` follow from its operands, so that it can be repeated."""
    return bool(op.name.startswith(_COMPUTING_OPS))


class Indices:
    """The expression for each scalar. `shape_of` gives the sizes of a buffer, if they are known."""

    def __init__(self, symbols: Symbols, shape_of: Callable[[ir.Value], Sequence[Expr]]) -> None:
        self._symbols, self._shape_of = symbols, shape_of
        self._known: dict[ir.Value, Expr] = {}

    def define(self, value: ir.Value, expr: Expr) -> None:
        self._known[value] = expr

    def of(self, value: ir.Value) -> Expr:
        if value not in self._known:
            for each in post_order([value], self._unknown_inputs):
                op = defining_op(each)
                expr = None if op is None else self._computed_by(op)
                if expr is None or any(atom.depth > _MAX_DEPTH for atom in atoms_of(expr)):
                    expr = self._symbols.leaf(each).expr
                self._known[each] = self._symbols.unless_wrapping(expr)
        return self._known[value]

    def _unknown_inputs(self, value: ir.Value) -> list[ir.Value]:
        op = defining_op(value)
        if op is None or not computes_a_number(op):
            return []
        # In a graph region or an unreachable block, a value may depend on itself.
        self._known[value] = self._symbols.leaf(value).expr
        return [each for each in op.operands if _is_scalar(each.type) and each not in self._known]

    def mixed(self, statics: Sequence[int], values: list[ir.Value]) -> list[Expr]:
        """`statics`, with each dynamic entry taken from the front of `values`."""
        return [self.of(values.pop(0)) if number == DYNAMIC else number for number in statics]

    def of_map(self, map_: ir.AffineMap, operands: Sequence[ir.Value]) -> list[Expr]:
        values = [self.of(operand) for operand in operands]
        return [unnested(self._of_affine(result, values, map_.n_dims)) for result in map_.results]

    def of_access(self, op: ir.Operation, number: int, rank: int) -> list[Expr]:
        """The indices at which an op such as a load starts, in its buffer operand `number`."""
        after_buffer = list(op.operands)[number + 1 :]
        if op.name.startswith("affine."):
            return self.of_map(op.attributes["map"].value, after_buffer)
        return [self.of(value) for value in after_buffer[:rank]]

    def extreme(self, name: str, candidates: Sequence[Expr]) -> Expr:
        """The least of `candidates` for the name "minsi", or the greatest for "maxsi"."""
        return reduce(lambda left, right: self._symbols.binary(name, left, right), candidates)

    def _computed_by(self, op: ir.Operation) -> Expr | None:
        name, values = _INDEX_OPS.get(op.name, op.name), list(op.operands)
        if name == "memref.dim":
            shape, axis = self._shape_of(values[0]), self.of(values[1])
            return shape[axis] if isinstance(axis, int) and 0 <= axis < len(shape) else None
        if name in ("affine.apply", "affine.min", "affine.max"):
            results = self.of_map(op.attributes["map"].value, values)
            return self.extreme("minsi" if name == "affine.min" else "maxsi", results)
        if not name.startswith("arith.") or len(op.results) != 1:
            return None
        if not all(_is_scalar(value.type) for value in (op.result, *values)):
            return None
        operands = [self.of(value) for value in values]
        if isinstance(op.result.type, ir.IndexType):
            if name == "arith.constant":
                return int(op.attributes["value"].value)
            if name == "arith.addi":
                return operands[0] + operands[1]
            if name == "arith.subi":
                return operands[0] - operands[1]
            if name in _BINARY:
                return self._symbols.apply(Recipe(name), operands)
        recipe = Recipe(name, tuple(op.attributes.items()), op.result.type)
        return self._symbols.apply(recipe, operands)

    def _of_affine(self, expr: ir.AffineExpr, values: list[Expr], dims: int) -> Nested[Expr]:
        if isinstance(expr, ir.AffineConstantExpr):
            return int(expr.value)
        if isinstance(expr, ir.AffineDimExpr):
            return values[int(expr.position)]
        if isinstance(expr, ir.AffineSymbolExpr):
            return values[dims + int(expr.position)]
        left = yield self._of_affine(expr.lhs, values, dims)
        right = yield self._of_affine(expr.rhs, values, dims)
        return self._symbols.unless_wrapping(self._combined(expr, left, right))

    def _combined(self, expr: ir.AffineExpr, left: Expr, right: Expr) -> Expr:
        if isinstance(expr, ir.AffineAddExpr):
            return left + right
        if isinstance(expr, ir.AffineMulExpr):
            return self._symbols.product([left, right])
        if isinstance(expr, ir.AffineCeilDivExpr):
            return self._symbols.binary("ceildivsi", left, right)
        quotient = self._symbols.binary("floordivsi", left, right)
        if isinstance(expr, ir.AffineFloorDivExpr):
            return quotient
        return left - self._symbols.product([quotient, right])


def _is_scalar(type_: ir.Type) -> bool:
    return isinstance(type_, ir.IndexType | ir.IntegerType | ir.FloatType)
