"""Builds the ops that compute a symbolic expression."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import reduce

from mlir import ir

from pydps._analysis.model.symbolic import Atom, Expr, Linear, atoms_of, inner_atoms
from pydps._graphs import post_order
from pydps._mlir.building import Builder

_DIVISIONS = ("divsi", "divui", "remsi", "remui")


class Emitter:
    """Builds expressions at one place, each once. `renamed` replaces the values that they name.

    `is_unguarded` says that the place comes before a check which may keep a divisor from being 0.
    """

    def __init__(
        self,
        builder: Builder,
        renamed: Mapping[ir.Value, ir.Value] | None = None,
        size_of: Callable[[ir.Value, int], ir.Value] | None = None,
        *,
        is_unguarded: bool = False,
    ) -> None:
        self._is_unguarded = is_unguarded
        self._builder, self._renamed = builder, renamed or {}
        self._size_of = size_of or (lambda buffer, axis: self._builder.dim(buffer, axis))
        self._atoms: dict[Atom, ir.Value] = {}
        self._seen: set[Atom] = set()
        self._values: dict[Expr, ir.Value] = {}

    def go_on(self, builder: Builder) -> Emitter:
        """Continue at a later place in the same block, which can use all that is built so far."""
        self._builder = builder
        return self

    def values(self, exprs: Iterable[Expr]) -> list[ir.Value]:
        return [self.value(expr) for expr in exprs]

    def value(self, expr: Expr) -> ir.Value:
        if expr not in self._values:
            for atom in post_order(atoms_of(expr), inner_atoms, self._seen):
                self._atoms[atom] = self._atom(atom)
            self._values[expr] = self._sum(expr)
        return self._values[expr]

    def _sum(self, expr: Expr) -> ir.Value:
        if isinstance(expr, int):
            return self._builder.index(_wrapped(expr))
        # Offsets are often the sum before, and one more size.
        earlier = self._values.get(Linear(0, expr.terms[:-1]))
        terms = [earlier] if earlier else []
        terms += [
            self._atoms[atom]
            if scale == 1
            else self._fold("muli", [self._atoms[atom], self.value(scale)])
            for atom, scale in expr.terms[-1 if earlier else 0 :]
        ]
        return self._fold("addi", terms + self.values([expr.constant] if expr.constant else []))

    def _fold(self, name: str, values: list[ir.Value]) -> ir.Value:
        def combine(left: ir.Value, right: ir.Value) -> ir.Value:
            return self._builder.value(f"arith.{name}", [left, right], left.type)

        return reduce(combine, values)

    def _atom(self, atom: Atom) -> ir.Value:
        if atom.recipe is None:
            value = self._renamed.get(atom.value, atom.value)
            return value if atom.axis is None else self._size_of(value, atom.axis)
        name, attributes, type_ = atom.recipe
        operands = self.values(atom.operands)
        if self._is_unguarded and name.endswith(_DIVISIONS) and atoms_of(atom.operands[1]):
            one = ir.IntegerAttr.get(operands[1].type, 1)
            least = self._builder.value("arith.constant", [], one.type, value=one)
            operands[1] = self._fold("maxui", [operands[1], least])
        if type_ is None:
            return self._fold(name.removeprefix("arith."), operands)
        return self._builder.op(name, operands, [type_], dict(attributes)).result


def _wrapped(number: int) -> int:
    """`number` wrapped around at 64 bits, as index arithmetic would have it."""
    return (number + (1 << 63)) % (1 << 64) - (1 << 63)
