"""Works a number out for every iteration of the loops that it depends on, if those are short.

The tiles of a pad have sizes that are nested minima and maxima, of which no reasoning by bounds
finds the true greatest.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from pydps._analysis.model.symbolic import Atom, Expr, atoms_of, folded, inner_atoms
from pydps._graphs import post_order

_MOST_ITERATIONS = 1 << 14


def values_of(exprs: Sequence[Expr]) -> list[list[int]] | None:
    """The values of `exprs` in each iteration."""
    atoms = post_order([atom for expr in exprs for atom in atoms_of(expr)], inner_atoms)
    leaves = [atom for atom in atoms if atom.recipe is None]
    ranges = [leaf.values for leaf in leaves if leaf.values]
    if len(ranges) < len(leaves) or prod(map(_length, ranges)) > _MOST_ITERATIONS:
        return None
    computed, rows = [atom for atom in atoms if atom.recipe], []
    for iteration in product(*ranges):
        known = dict(zip(leaves, iteration, strict=True))
        for atom in computed:
            if (value := folded(atom, list(_evaluated(atom.operands, known)))) is None:
                return None
            known[atom] = value
        rows.append(list(_evaluated(exprs, known)))
    return rows


def greatest(expr: Expr) -> int | None:
    rows = [[expr]] if isinstance(expr, int) else values_of([expr])
    return max(row[0] for row in rows) if rows else None


def _evaluated(exprs: Sequence[Expr], known: dict[Atom, int]) -> Iterator[int]:
    for expr in exprs:
        if isinstance(expr, int):
            yield expr
        else:
            yield expr.constant + sum(known[atom] * scale for atom, scale in expr.terms)


def _length(values: range) -> int:
    return len(values[: _MOST_ITERATIONS + 1])  # That of a range may not fit a C integer.
