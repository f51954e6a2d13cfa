"""Reads a loop's bounds, and finds the loops that overwrite a subset piece by piece."""

from collections.abc import Sequence
from itertools import islice

from mlir import ir

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.indices import Indices
from pydps._analysis.model.iterations import varies_in
from pydps._analysis.model.order import Construct, Induction
from pydps._analysis.model.storage import Access, between
from pydps._analysis.model.subsets import Level, Span, Subset, are_disjoint, covers, numbers_in
from pydps._analysis.model.symbolic import Expr, atoms_of, sole_atom
from pydps._analysis.ops.effects import CERTAIN, KILL, READ
from pydps._mlir.ops import segment_starts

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
            variable.values = range(start, stop, step)
        inductions.append(Induction(variable, start, stop, step))
    return inductions


def _ranges(indices: Indices, op: ir.Operation) -> Sequence[_Range]:
    operands, attributes = list(op.operands), op.attributes
    if op.name == "scf.for":
        if "unsignedCmp" in attributes or not isinstance(operands[0].type, ir.IndexType):
            return []
        return [(indices.of(operands[0]), indices.of(operands[1]), indices.of(operands[2]))]
    if op.name == "affine.parallel":
        count = attributes["lowerBoundsMap"].value.n_inputs
        lowers = _grouped_bounds(indices, op, "lower", operands[:count])
        uppers = _grouped_bounds(indices, op, "upper", operands[count:])
        return list(zip(lowers, uppers, (step.value for step in attributes["steps"]), strict=True))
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


def _grouped_bounds(
    indices: Indices, op: ir.Operation, side: str, operands: list[ir.Value]
) -> list[Expr]:
    """The bounds of an `affine.parallel`. One map has several candidates for each variable."""
    candidates = iter(indices.of_map(op.attributes[f"{side}BoundsMap"].value, operands))
    name, groups = "maxsi" if side == "lower" else "minsi", op.attributes[f"{side}BoundsGroups"]
    return [indices.extreme(name, list(islice(candidates, groups[n]))) for n in range(len(groups))]


def find_kills(model: Model, writes: dict[Construct, list[Access]]) -> None:
    """Record, at its start, each loop that overwrites a subset piece by piece without reading it.

    `writes` has the certain writes that stand directly in each loop's body.
    """
    for loop in model.loops:
        node = loop.node
        assert node is not None
        for write in writes.get(loop, ()):
            if node.contains(write.storage.view.place):
                continue  # It is another buffer in each iteration.
            swept: Subset | None = write.subset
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


def _cannot_see_old(read: Access, write: Access, swept: Subset) -> bool:
    if not read.effect & READ or are_disjoint(read.subset, swept):
        return True
    return read.node.position > write.node.position and covers(write.subset, read.subset)


def _swept(subset: Subset, induction: Induction) -> Subset | None:
    """All that `subset` is over the loop, if its pieces lie end to end along one axis."""
    variable, start, stop, step = induction
    frame, box = subset[-1]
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
    return subset[:-1] if level == Level.whole(frame) else (*subset[:-1], level)
