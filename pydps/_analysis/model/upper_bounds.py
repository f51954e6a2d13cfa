"""Upper bounds of sizes, for planning memory.

This knows more about quotients and unsigned ops than `at_most` does. That one also decides which
sizes count as equal, and so which results get out-params, which must not change between releases.
"""

from collections.abc import Callable, Sequence

from mlir import ir

from pydps._analysis.model.symbolic import Atom, Expr, at_most, sole_atom

_QUOTIENTS = ("ceildivsi", "ceildivui", "divsi", "divui", "floordivsi", "shrsi", "shrui")


def upper_bound(expr: Expr, is_usable: Callable[[Expr], bool], fuel: int = 6) -> Expr | None:
    """`expr`, or else a bound of it that is usable: 4 for `min(4, n - i)`, say."""
    if is_usable(expr) or isinstance(expr, int):
        return expr
    if not fuel:
        return None
    atom, coefficient = next(term for term in reversed(expr.terms) if not is_usable(term[0].expr))

    def with_in_its_place(other: Expr) -> Expr | None:
        return upper_bound(expr + (other - atom.expr) * coefficient, is_usable, fuel - 1)

    if coefficient > 0 and (choices := choices_of_maximum(atom.expr)):
        left, right = map(with_in_its_place, choices)
        if left is None or right is None:
            return None
        return left if at_most(right, left) else right if at_most(left, right) else None
    lower = (*atom.lower, 0) if _is_never_negative(atom.expr) else atom.lower
    bounds = map(with_in_its_place, _upper_bounds(atom) if coefficient > 0 else lower)
    found = [bound for bound in bounds if bound is not None]
    return min(found, key=lambda bound: not isinstance(bound, int), default=None)


def choices_of_maximum(expr: Expr) -> Sequence[Expr]:
    """The operands of a maximum, which is within any bound that holds for each of them."""
    atom = sole_atom(expr)
    return atom.operands if atom and _verb_of(atom) in ("maxsi", "maxui") else ()


def _upper_bounds(atom: Atom) -> Sequence[Expr]:
    if _verb_of(atom) == "minui":
        return list(filter(_is_never_negative, atom.operands))
    return atom.operands[:1] if _shrinks(atom) else atom.upper


def _shrinks(atom: Atom) -> bool:
    """Whether it is a quotient that lies between 0 and its dividend."""
    is_quotient = _verb_of(atom) in _QUOTIENTS and at_most(1, atom.operands[1])
    return is_quotient and _is_never_negative(atom.operands[0])


def _is_never_negative(expr: Expr) -> bool:
    atom = sole_atom(expr)
    return at_most(0, expr) or (atom is not None and _shrinks(atom))


def _verb_of(atom: Atom) -> str | None:
    """The name of the `arith` op that computes it, if that works on indices."""
    recipe = atom.recipe
    is_on_indices = recipe is not None and (
        recipe.type is None or isinstance(recipe.type, ir.IndexType)
    )
    return recipe.name.removeprefix("arith.") if recipe and is_on_indices else None
