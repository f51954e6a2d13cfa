"""Sizes and offsets as linear expressions, and the few proofs that are needed about them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import count
from math import prod
from typing import Any, NamedTuple

from mlir import ir

from pydps._graphs import post_order

_ages = count()
# `index` may have as few as 32 bits. Python's integers agree with it only below this.
_EXACT_BELOW = 1 << 31
# No buffer has so many elements, so a proof that gets here has passed through an overflow.
_NEVER_REACHED = 1 << 62


class Recipe(NamedTuple):
    """A pure op that computes an atom from its operands. No `type` means `index`."""

    name: str
    attributes: tuple[tuple[str, ir.Attribute], ...] = ()
    type: ir.Type | None = None


class Atom:
    """A number that is not known: an SSA value, the size of a buffer's axis, or a recipe.

    Atoms are interned by `Symbols`, so they compare by identity. Bounds mention only older atoms.
    """

    def __init__(
        self,
        value: ir.Value | None = None,
        axis: int | None = None,
        recipe: Recipe | None = None,
        operands: tuple[Expr, ...] = (),
    ) -> None:
        self.age = next(_ages)
        self.value, self.axis, self.recipe, self.operands = value, axis, recipe, operands
        # The SSA values that it is computed from.
        self.leaves: frozenset[ir.Value] = (
            leaves_of(*operands) if value is None else frozenset([value])
        )
        inner = inner_atoms(self)
        self.depth: int = 1 + max((atom.depth for atom in inner), default=0)
        self.is_difference: bool = recipe is not None and (
            _is_negative(recipe) or any(map(_is_difference, operands))
        )
        self.may_trap: bool = recipe is not None and (
            _may_give_nonsense(recipe, operands) or any(atom.may_trap for atom in inner)
        )
        self.lower: tuple[Expr, ...] = (0,) if axis is not None else ()
        self.upper: tuple[Expr, ...] = ()
        # All that it is, in order, if it is the variable of a loop with constant bounds.
        self.values: range | None = None
        # Set if it stands for what another atom is in other iterations of this loop.
        self.other_iteration_of: Any = None

    @property
    def expr(self) -> Linear:
        return Linear(0, ((self, 1),))


class Linear:
    """`constant + sum(coefficient * atom)`, with at least one atom, oldest first."""

    __slots__ = ("constant", "terms")

    def __init__(self, constant: int, terms: tuple[tuple[Atom, int], ...]) -> None:
        self.constant, self.terms = constant, terms

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Linear)
            and self.constant == other.constant
            and self.terms == other.terms
        )

    def __hash__(self) -> int:
        return hash((self.constant, self.terms))

    def __add__(self, other: Expr) -> Expr:
        if isinstance(other, int):
            return Linear(self.constant + other, self.terms)
        if self.terms[-1][0].age < other.terms[0][0].age:
            return Linear(self.constant + other.constant, self.terms + other.terms)
        merged = dict(self.terms)
        for atom, coefficient in other.terms:
            merged[atom] = merged.get(atom, 0) + coefficient
        terms = sorted((term for term in merged.items() if term[1]), key=lambda term: term[0].age)
        constant = self.constant + other.constant
        return Linear(constant, tuple(terms)) if terms else constant

    __radd__ = __add__

    def __mul__(self, factor: int) -> Expr:
        if factor == 0:
            return 0
        return Linear(self.constant * factor, tuple((a, c * factor) for a, c in self.terms))

    def __sub__(self, other: Expr) -> Expr:
        return self + other * -1

    def __rsub__(self, other: int) -> Expr:
        return self * -1 + other


Expr = int | Linear


def atoms_of(expr: Expr) -> list[Atom]:
    return [] if isinstance(expr, int) else [atom for atom, _ in expr.terms]


def inner_atoms(atom: Atom) -> list[Atom]:
    return [inner for operand in atom.operands for inner in atoms_of(operand)]


def sole_atom(expr: Expr) -> Atom | None:
    atoms = atoms_of(expr)
    return atoms[0] if len(atoms) == 1 and expr == atoms[0].expr else None


def leaves_of(*exprs: Expr) -> frozenset[ir.Value]:
    return frozenset().union(*(atom.leaves for expr in exprs for atom in atoms_of(expr)))


def may_trap(expr: Expr) -> bool:
    """Whether `expr` may divide by zero, or give nonsense, where the program would skip it."""
    return any(atom.may_trap for atom in atoms_of(expr))


def _may_give_nonsense(recipe: Recipe, operands: tuple[Expr, ...]) -> bool:
    verb = recipe.name.removeprefix("arith.")
    if verb in _DIVISIONS and not (isinstance(operands[1], int) and operands[1] > 0):
        return True
    if verb == "shli" and not isinstance(operands[1], int):
        return True
    if verb in _UNSIGNED:
        # A number that a guard keeps from being negative is huge elsewhere. Widened, it at least
        # cannot make a size wrap around.
        is_widened = verb in ("extui", "index_castui")
        doubtful = filter(_is_difference, operands) if is_widened else operands
        return not all(at_most(0, each) for each in doubtful)
    return verb not in _ALWAYS_SENSIBLE and verb not in _DIVISIONS


def _is_difference(expr: Expr) -> bool:
    if isinstance(expr, int):
        return expr < 0
    return expr.constant < 0 or any(scale < 0 or atom.is_difference for atom, scale in expr.terms)


def _is_negative(recipe: Recipe) -> bool:
    if recipe.name == "arith.constant":
        return any(getattr(value, "value", 0) < 0 for _, value in recipe.attributes)
    return recipe.name == "arith.subi"


_DIVISIONS = {
    "ceildivsi", "ceildivui", "divsi", "divui", "floordivsi", "remsi", "remui", "shrsi", "shrui",
}  # fmt: skip
_UNSIGNED = {"ceildivui", "divui", "extui", "index_castui", "maxui", "minui", "remui", "shrui"}
_ALWAYS_SENSIBLE = {
    "addi", "andi", "cmpf", "cmpi", "constant", "extsi", "index_cast", "maxsi", "minsi", "muli",
    "ori", "select", "shli", "subi", "trunci", "xori",
}  # fmt: skip


def mapped(expr: Expr, replace: Callable[[Atom], Expr]) -> Expr:
    if isinstance(expr, int):
        return expr
    total: Expr = expr.constant
    for atom, coefficient in expr.terms:
        total += replace(atom) * coefficient
    return total


def at_most(small: Expr, large: Expr) -> bool:
    """Whether `small <= large` is proved to hold in every run."""
    if isinstance(small, int) and isinstance(large, int):
        return small <= large
    if isinstance(small, Linear) and isinstance(large, Linear):
        # Offsets in one buffer often share all their terms, or all of the shorter one's.
        shared = min(len(small.terms), len(large.terms))
        if small.terms[:shared] == large.terms[:shared]:
            small, large = (_from_term(each, shared) for each in (small, large))
    return _is_nonnegative(large - small, fuel=10)


def _from_term(expr: Linear, first: int) -> Expr:
    return Linear(expr.constant, expr.terms[first:]) if first < len(expr.terms) else expr.constant


def _is_nonnegative(expr: Expr, fuel: int) -> bool:
    if isinstance(expr, int):
        return 0 <= expr < _NEVER_REACHED
    if expr.constant >= 0 and all(c > 0 and 0 in atom.lower for atom, c in expr.terms):
        return True
    # Trade the youngest atom for a bound of it, which may cancel against the older ones.
    atom, coefficient = expr.terms[-1]
    return fuel > 0 and any(
        _is_nonnegative(expr + (bound - atom.expr) * coefficient, fuel - 1)
        for bound in (atom.lower if coefficient > 0 else atom.upper)
    )


_FOLDS: dict[str, Callable[..., int]] = {
    "arith.floordivsi": lambda a, b: a // b,
    "arith.ceildivsi": lambda a, b: -(-a // b),
    "arith.minsi": min,
    "arith.maxsi": max,
}
_PRODUCT = Recipe("arith.muli")
# Squaring again and again would double a flat product each time.
_MAX_FACTORS = 16


def folded(atom: Atom, operands: Sequence[int]) -> int | None:
    """What the recipe of `atom` gives for these operands, if that is known and cannot wrap."""
    fold = _FOLDS.get(atom.recipe.name) if atom.recipe and atom.recipe.type is None else None
    is_defined = fold and (operands[1] or fold in (min, max))
    value = (
        prod(operands)
        if atom.recipe == _PRODUCT
        else fold(*operands)
        if fold and is_defined
        else None
    )
    is_small = value is not None and all(abs(n) < _EXACT_BELOW for n in (value, *operands))
    return value if is_small else None


def estimate(expr: Expr, unknown: int) -> int:
    """The value of `expr` if every SSA value and every size in it were `unknown`."""

    def of_expr(expr: Expr) -> int:
        return (
            expr
            if isinstance(expr, int)
            else expr.constant + sum(of_atom(a) * c for a, c in expr.terms)
        )

    @cache
    def of_atom(atom: Atom) -> int:
        operands = list(map(of_expr, atom.operands))
        if atom.recipe == _PRODUCT:
            return min(prod(operands), 1 << 62)
        fold = _FOLDS.get(atom.recipe.name) if atom.recipe else None
        return fold(*operands) if fold and (operands[1] or fold in (min, max)) else unknown

    return of_expr(expr)


class Symbols:
    """Makes atoms, so that the same computation gives the same atom."""

    def __init__(self) -> None:
        self._atoms: dict[Hashable, Atom] = {}

    def _intern(self, **fields: Any) -> Atom:
        key = tuple(fields.items())
        if key not in self._atoms:
            self._atoms[key] = Atom(**fields)
        return self._atoms[key]

    def leaf(self, value: ir.Value) -> Atom:
        return self._intern(value=value)

    def size(self, buffer: ir.Value, axis: int) -> Expr:
        return self._intern(value=buffer, axis=axis).expr

    def apply(self, recipe: Recipe, operands: Sequence[Expr]) -> Expr:
        if recipe == _PRODUCT:
            return self.product(operands)
        fold = _FOLDS.get(recipe.name) if recipe.type is None else None
        is_defined = fold in (min, max) or (fold and operands[1])
        if fold and is_defined and all(isinstance(operand, int) for operand in operands):
            return fold(*operands)
        if fold in (min, max):
            for small, large in (operands, operands[::-1]):
                if at_most(small, large):
                    return small if fold is min else large
        atom = self._intern(recipe=recipe, operands=tuple(operands))
        if fold is min:
            atom.upper = atom.operands
        elif fold is max:
            atom.lower = atom.operands
        elif fold and at_most(0, operands[0]) and at_most(1, operands[1]):
            atom.lower = (0,)
        return atom.expr

    def unless_wrapping(self, expr: Expr) -> Expr:
        """`expr`, or an atom of which nothing is known, if computing it may have wrapped around."""
        numbers = [expr] if isinstance(expr, int) else [expr.constant, *(c for _, c in expr.terms)]
        if all(-_EXACT_BELOW <= number < _EXACT_BELOW for number in numbers):
            return expr
        return self._intern(recipe=Recipe("arith.addi"), operands=(expr, 0)).expr

    def binary(self, name: str, left: Expr, right: Expr) -> Expr:
        return self.apply(Recipe(f"arith.{name}"), [left, right])

    def product(self, factors: Iterable[Expr]) -> Expr:
        """The product in a normal form, so that a shape and its reshape have the same one."""
        scale, unknown = 1, list[Linear]()
        for factor in factors:
            if isinstance(factor, int):
                scale *= factor
            elif factor.constant == 0 and len(factor.terms) == 1:
                atom, coefficient = factor.terms[0]
                scale *= coefficient
                is_flattened = atom.recipe == _PRODUCT and len(atom.operands) < _MAX_FACTORS
                parts = atom.operands if is_flattened else [atom.expr]
                unknown += [part for part in parts if isinstance(part, Linear)]
            else:
                unknown.append(factor)
        if len(unknown) < 2:
            return unknown[0] * scale if unknown else scale
        unknown.sort(key=lambda part: (part.constant, [(a.age, c) for a, c in part.terms]))
        atom = self._intern(recipe=_PRODUCT, operands=tuple(unknown))
        if all(at_most(0, part) for part in unknown):
            atom.lower = (0,)
        return atom.expr * scale

    def substitute(self, expr: Expr, of_leaf: Callable[[Atom], Expr]) -> Expr:
        """`expr` with each SSA value and each size in it replaced."""
        done: dict[Atom, Expr] = {}
        for atom in post_order(atoms_of(expr), inner_atoms):
            operands = [mapped(operand, done.__getitem__) for operand in atom.operands]
            done[atom] = self.apply(atom.recipe, operands) if atom.recipe else of_leaf(atom)
        return mapped(expr, done.__getitem__)
