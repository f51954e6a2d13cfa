"""Proves that each slice which a script has moved was one that its step holds for.

A pattern matches by type, and a pad is fused into all its slices, so either may meet one that the
search did not foresee. In a trial the step leaves a claim about the numbers that it relied on, as
a `vector.print`, which MLIR keeps.
"""

from collections.abc import Sequence

from mlir import ir

from pydps._analysis.model.enumeration import values_of
from pydps._analysis.model.indices import Indices
from pydps._analysis.model.symbolic import Expr, Symbols
from pydps._analysis.ops.annotations import PREFIX
from pydps._mlir.ops import body, constant_of, defining_op, nested_ops
from pydps._mlir.transform import ScriptError
from pydps._passes.edits.marker import erase_unused, is_pure

_MULTIPLE_OF, _NEVER, _POSITIVE = (PREFIX + name for name in ("multiple_of", "never", "positive"))
_EQUAL = 0


def settle_claims(module: ir.Operation) -> None:
    """Erase the claims. Raises unless each holds in every iteration."""
    ops = nested_ops(module)
    prints = (op for op in ops if op.name == "vector.print")
    claims = [
        op for op in prints if any(n in op.attributes for n in (_MULTIPLE_OF, _NEVER, _POSITIVE))
    ]
    if not claims:
        return
    indices, numbers = _tile_indices(ops), [claim.operands[0] for claim in claims]
    for claim, number in zip(claims, numbers, strict=True):
        if _NEVER in claim.attributes:
            if not _is_false(number, indices):
                raise ScriptError("a tile of a pad may be all padding")
        elif _MULTIPLE_OF in claim.attributes:
            if not _is_multiple(indices.of(number), claim.attributes[_MULTIPLE_OF].value):
                raise ScriptError("a tile of a reshape may start in the middle of a row")
        elif not _is_positive(indices.of(number)):
            raise ScriptError(claim.attributes[_POSITIVE].value)
    for claim in claims:
        claim.erase()
    erase_unused(numbers, is_pure)


def _is_false(guard: ir.Value, indices: Indices) -> bool:
    """MLIR's guard asks whether any of some lengths is 0."""
    op = defining_op(guard)
    if op is not None and op.name == "arith.ori":
        return all(_is_false(each, indices) for each in op.operands)
    if op is not None and op.name == "arith.cmpi" and op.attributes["predicate"].value == _EQUAL:
        length, zero = map(indices.of, op.operands)
        return _is_positive(length - zero)
    return constant_of(guard) == 0


def _is_multiple(number: Expr, unit: int) -> bool:
    parts = [number] if isinstance(number, int) else [number.constant, *dict(number.terms).values()]
    if not any(part % unit for part in parts):
        return True
    rows = values_of([number])
    return rows is not None and not any(value % unit for (value,) in rows)


def _is_positive(number: Expr) -> bool:
    rows = values_of([number])
    return rows is not None and all(value > 0 for (value,) in rows)


def _tile_indices(ops: Sequence[ir.Operation]) -> Indices:
    """Each loop's variable is given by the number of its iteration, so that its step shows."""
    symbols = Symbols()
    indices = Indices(symbols, lambda _: ())
    for op in ops:
        if op.name == "scf.for":
            start, stop, step = map(indices.of, list(op.operands)[:3])
            variable = body(op).arguments[0]
            iteration = symbols.leaf(variable)
            if isinstance(start, int) and isinstance(stop, int) and isinstance(step, int):
                iteration.values = range(len(range(start, stop, max(step, 1))))
            indices.define(variable, start + symbols.product([iteration.expr, step]))
        elif op.name == "affine.linearize_index":
            count = op.attributes["operandSegmentSizes"][0]
            total, *digits = map(indices.of, list(op.operands)[:count])
            for digit, size in zip(digits, _inner_sizes(op, indices, count, count), strict=True):
                total = symbols.product([total, size]) + digit
            indices.define(op.result, total)
        elif op.name == "affine.delinearize_index":
            rest, (first, *others) = indices.of(op.operands[0]), op.results
            sizes = _inner_sizes(op, indices, 1, len(op.results))
            for digit, size in zip(reversed(others), reversed(sizes), strict=True):
                quotient = symbols.binary("floordivsi", rest, size)
                indices.define(digit, rest - symbols.product([quotient, size]))
                rest = quotient
            indices.define(first, rest)
    return indices


def _inner_sizes(op: ir.Operation, indices: Indices, first: int, digits: int) -> list[Expr]:
    """The basis of all digits but the outermost. Its dynamic sizes start at operand `first`."""
    basis = indices.mixed(op.attributes["static_basis"], list(op.operands)[first:])
    return basis[len(basis) - digits + 1 :]
