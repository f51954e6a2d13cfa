"""Reads the indexing maps of a structured op as sums of loops."""

from typing import cast

from mlir import ir
from mlir._mlir_libs._mlirDialectsLinalg import get_indexing_maps

# A sum of loops, each with its factor.
Index = tuple[tuple[int, int], ...]
_Maps = tuple[tuple[Index, ...], ...]

# By the text of the maps. An attribute would keep its context alive, and all the weights in it.
_KNOWN: dict[str, _Maps | None] = {}


def indexing_maps(op: ir.Operation) -> ir.ArrayAttr | None:
    """None unless the op is a structured one."""
    return op.attributes["indexing_maps"] if op.name == "linalg.generic" else get_indexing_maps(op)


def indices_of(maps: ir.ArrayAttr) -> _Maps | None:
    """Each index of each operand, if all are sums of loops with positive factors, or else 0."""
    if (text := str(maps)) not in _KNOWN:
        found = tuple(tuple(map(_terms, entry.value.results)) for entry in maps)
        _KNOWN[text] = None if any(None in indices for indices in found) else cast(_Maps, found)
    return _KNOWN[text]


def _terms(expr: ir.AffineExpr) -> Index | None:
    if isinstance(expr, ir.AffineDimExpr):
        return ((expr.position, 1),)
    if isinstance(expr, ir.AffineConstantExpr):
        return () if expr.value == 0 else None
    if isinstance(expr, ir.AffineAddExpr):
        left, right = _terms(expr.lhs), _terms(expr.rhs)
        return (
            left + right if left and right and dict(left).keys().isdisjoint(dict(right)) else None
        )
    if isinstance(expr, ir.AffineMulExpr) and isinstance(expr.rhs, ir.AffineConstantExpr):
        terms, factor = _terms(expr.lhs), expr.rhs.value
        return tuple((n, scale * factor) for n, scale in terms) if terms and factor > 0 else None
    return None


def is_one_loop(index: Index) -> bool:
    return len(index) == 1 and index[0][1] == 1
