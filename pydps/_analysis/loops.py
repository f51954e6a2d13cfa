"""What one iteration of a loop knows about the others."""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from pydps._analysis.indices import Indices
from pydps._analysis.model import CERTAIN, KILL, READ, Access, Model, between
from pydps._analysis.order import Construct, Induction, Node
from pydps._analysis.regions import (
    Level,
    Region,
    Span,
    are_disjoint,
    covers,
    is_static,
    numbers_in,
    rewritten,
)
from pydps._analysis.symbolic import Atom, Expr, at_most, atoms_of, leaves_of, mapped, sole_atom
from pydps._mlir.ops import segment_starts

PARALLEL_LOOPS = frozenset({"affine.parallel", "scf.forall", "scf.parallel"})

_Range = tuple[Expr | None, Expr | None, Expr]


def read_inductions(model: Model, op: ir.Operation) -> list[Induction]:
    """The induction variables of a counted or parallel loop, each with its bounds attached."""
    inductions = []
    arguments = op.regions[0].blocks[0].arguments
    for argument, (start, stop, step) in zip(arguments, _ranges(model.indices, op), strict=False):
        variable = model.symbols.leaf(argument)
        variable.lower = () if start is None else (start,)
        variable.upper = () if stop is None else (stop - 1,)
        if isinstance(start, int) and isinstance(stop, int) and isinstance(step, int) and step > 0:
            variable.upper = (stop - 1 - (stop - 1 - start) % step,)
        inductions.append(Induction(variable, start, stop, step))
    return inductions


def _ranges(indices: Indices, op: ir.Operation) -> Sequence[_Range]:
    operands, attributes = list(op.operands), op.attributes
    if op.name == "scf.for":
        if "unsignedCmp" in attributes or not isinstance(operands[0].type, ir.IndexType):
            return []
        return [(indices.of(operands[0]), indices.of(operands[1]), indices.of(operands[2]))]
    if op.name == "affine.parallel":
        return [(None, None, step.value) for step in attributes["steps"]]
    starts = segment_starts(op)
    groups = [operands[starts[n] : starts[n + 1]] for n in range(3)]
    if op.name == "affine.for":
        lower = indices.of_map(attributes["lowerBoundMap"].value, groups[0])
        upper = indices.of_map(attributes["upperBoundMap"].value, groups[1])
        bounds = indices.extreme("maxsi", lower), indices.extreme("minsi", upper)
        return [(*bounds, attributes["step"].value)]
    if op.name == "scf.forall":
        names = ("staticLowerBound", "staticUpperBound", "staticStep")
        parts = [
            indices.mixed(attributes[name], group)
            for name, group in zip(names, groups, strict=True)
        ]
    else:
        parts = [[indices.of(value) for value in group] for group in groups]
    return list(zip(*parts, strict=True))


def varies_in(model: Model, loop: Construct, expr: Expr) -> bool:
    return any(_is_inside(model.definition_of(leaf), loop) for leaf in leaves_of(expr))


def _is_inside(definition: Node, loop: Construct) -> bool:
    return loop.scopes[0].entry.position <= definition.position <= loop.scopes[
        -1
    ].terminator.end and (loop.node is not None or definition.scope is not loop.scopes[0])


class OtherIteration:
    """Restates a region for another iteration of a loop, in which all that varies is unknown.

    All that is known is that the variable of `induction` is at least one step further in the
    `direction` +1 or -1, and that each value keeps its bounds.
    """

    def __init__(
        self, model: Model, loop: Construct, induction: Induction | None, direction: int = -1
    ) -> None:
        self._model, self._loop = model, loop
        self._induction, self._direction = induction, direction
        self._twins: dict[Atom, Expr] = {}

    def region(self, region: Region) -> Region:
        return region if is_static(region) else rewritten(region, self._expr)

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


def find_kills(model: Model, writes: dict[Construct, list[Access]]) -> None:
    """Record, at its start, each loop that overwrites a region piece by piece without reading it.

    `writes` has the certain writes that stand directly in each loop's body.
    """
    for loop in model.loops:
        node = loop.node
        assert node is not None
        for write in writes.get(loop, ()):
            if node.contains(write.storage.view.place):
                continue  # It is another buffer in each iteration.
            swept: Region | None = write.region
            for induction in loop.inductions:
                swept = _swept(swept, induction) if swept else None
            if (
                swept is None
                or not loop.inductions
                or any(varies_in(model, loop, n) for n in numbers_in(swept))
            ):
                continue
            inside = between(write.storage.accesses, node.position, node.end)
            if all(_cannot_see_old(read, write, swept) for read in inside):
                kill = Access(node, write.view, KILL, swept)
                write.storage.add([kill])
                write.storage.kills.append(kill)
                writes.setdefault(node.scope.construct, []).append(kill)


def is_certain_write(access: Access) -> bool:
    return bool(access.effect & CERTAIN) and access.is_exact


def _cannot_see_old(read: Access, write: Access, swept: Region) -> bool:
    if not read.effect & READ or are_disjoint(read.region, swept):
        return True
    return read.node.position > write.node.position and covers(write.region, read.region)


def _swept(region: Region, induction: Induction) -> Region | None:
    """All that `region` is over the loop, if its pieces lie end to end along one axis."""
    variable, start, stop, step = induction
    frame, box = region[-1]
    axes = [axis for axis, span in enumerate(box) if variable in atoms_of(span.start)]
    if start is None or stop is None or not isinstance(step, int) or len(axes) != 1:
        return None
    span = box[axes[0]]
    scale = dict(span.start.terms)[variable] if not isinstance(span.start, int) else 0
    count = stop - start
    is_even = step == 1 or (isinstance(count, int) and count % step == 0)
    clipped = sole_atom(span.size)
    is_clipped = (
        clipped is not None
        and clipped.recipe is not None
        and clipped.recipe.name == "arith.minsi"
        and set(clipped.operands) == {step, stop - variable.expr}
    )
    tiles = (is_even and span.size == scale * step) or (scale == 1 and is_clipped)
    if scale <= 0 or span.step != 1 or not tiles:
        return None
    whole = Span(span.start + (start - variable.expr) * scale, count * scale)
    level = Level(frame, (*box[: axes[0]], whole, *box[axes[0] + 1 :]))
    return region[:-1] if level == Level.whole(frame) else (*region[:-1], level)


def runs_at_least_once(inductions: list[Induction]) -> bool:
    return bool(inductions) and all(
        start is not None and stop is not None and at_most(start + 1, stop)
        for _, start, stop, _ in inductions
    )


def runs_at_most_once(induction: Induction) -> bool:
    _, start, stop, step = induction
    return start is not None and stop is not None and at_most(stop, start + step)
