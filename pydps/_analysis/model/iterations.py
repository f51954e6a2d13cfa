"""What one iteration of a loop knows about the others."""

from collections.abc import Sequence

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.order import Construct, Induction, Node, enclosing_scopes
from pydps._analysis.model.subsets import Subset, is_static, numbers_in, rewritten
from pydps._analysis.model.summaries import UNSETTLED
from pydps._analysis.model.symbolic import Atom, Expr, at_most, leaves_of, mapped


def varies_in(model: Model, loop: Construct, expr: Expr) -> bool:
    return any(_is_inside(model.definition_of(leaf), loop) for leaf in leaves_of(expr))


def is_the_same_throughout(model: Model, subset: Subset) -> bool:
    """Whether no loop can give `subset` other bounds in another iteration."""
    definitions = map(model.definition_of, leaves_of(*numbers_in(subset)) - {UNSETTLED})
    return not any(scope.repeats for node in definitions for scope in enclosing_scopes(node))


def other_iterations(model: Model, loop: Construct) -> list["OtherIteration"]:
    """Between them, these stand for every iteration but the present one."""
    inductions: Sequence[Induction | None] = loop.inductions if loop.inductions else (None,)
    return [
        OtherIteration(model, loop, induction, direction)
        for induction in inductions
        if not (induction and runs_at_most_once(induction))
        for direction in (-1, 1)
    ]


def _is_inside(definition: Node, loop: Construct) -> bool:
    return loop.scopes[0].entry.position <= definition.position <= loop.scopes[
        -1
    ].terminator.end and (loop.node is not None or definition.scope is not loop.scopes[0])


class OtherIteration:
    """Restates a subset for another iteration of a loop, in which all that varies is unknown.

    All that is known is that the variable of `induction` is at least one step further in the
    `direction` +1 or -1, and that each value keeps its bounds.
    """

    def __init__(
        self, model: Model, loop: Construct, induction: Induction | None, direction: int = -1
    ) -> None:
        self._model, self._loop = model, loop
        self._induction, self._direction = induction, direction
        self._twins: dict[Atom, Expr] = {}

    def subset(self, subset: Subset) -> Subset:
        return subset if is_static(subset) else rewritten(subset, self._expr)

    def _expr(self, expr: Expr) -> Expr:
        return mapped(expr, self._twin)

    def _twin(self, atom: Atom) -> Expr:
        if atom not in self._twins:
            loop, earlier = self._loop, atom.other_iteration_of
            # A twin already stands for any iteration of its loop, and of the loops inside that.
            is_twin = earlier is not None and (
                earlier is loop or _is_inside(loop.scopes[0].entry, earlier)
            )
            is_kept = is_twin or not varies_in(self._model, loop, atom.expr)
            self._twins[atom] = atom.expr if is_kept else self._new_twin(atom)
        return self._twins[atom]

    def _new_twin(self, atom: Atom) -> Expr:
        lower, upper = list(map(self._expr, atom.lower)), list(map(self._expr, atom.upper))
        if self._induction and atom is self._induction.variable:
            step = self._induction.step
            bounds = lower if self._direction > 0 else upper
            bounds += [atom.expr + step * self._direction, atom.expr + self._direction]
        twin = Atom()
        twin.leaves, twin.lower, twin.upper = atom.leaves, tuple(lower), tuple(upper)
        twin.other_iteration_of = self._loop
        return twin.expr


def runs_at_least_once(inductions: list[Induction]) -> bool:
    return bool(inductions) and all(
        start is not None and stop is not None and at_most(start + 1, stop)
        for _, start, stop, _ in inductions
    )


def runs_at_most_once(induction: Induction) -> bool:
    _, start, stop, step = induction
    return start is not None and stop is not None and at_most(stop, start + step)
