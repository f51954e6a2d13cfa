"""Finds the loads and stores by which a nest of loops copies a box of one buffer to another."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cache
from itertools import islice, pairwise
from typing import NamedTuple

from mlir import ir

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.iterations import varies_in
from pydps._analysis.model.order import Construct, Induction, Node
from pydps._analysis.model.storage import Access, View, between
from pydps._analysis.model.subsets import WHOLE, Span, Subset, narrowed
from pydps._analysis.model.summaries import Overlap
from pydps._analysis.model.symbolic import Atom, Expr, at_most, may_trap
from pydps._analysis.ops.effects import FREE, READ, USE, WRITE
from pydps._analysis.ops.marks import is_marked
from pydps._analysis.queries.overlap import Overlaps
from pydps._mlir.ops import defining_op, ops_in, shape_of, uses_of
from pydps._options import Options

_LOADS = ("affine.load", "affine.vector_load", "memref.load", "vector.load", "vector.transfer_read")
_STORES = (
    "affine.store",
    "affine.vector_store",
    "memref.store",
    "vector.store",
    "vector.transfer_write",
)


class Window(NamedTuple):
    """A box of a view, and what walks along its axes, outermost first: variables and lanes."""

    view: View
    box: list[Span]
    walkers: list[tuple[Hashable, ...]]

    @property
    def subset(self) -> Subset | None:
        return narrowed(self.view.subset, self.view.shape, self.box)


class CopyNest(NamedTuple):
    """Without their axes of size 1, the two windows have one shape."""

    # Outermost first. A copy before them would do what the load and the store do in them.
    loops: list[Node]
    load: Node
    store: Node
    source: Window
    target: Window
    # Whether other work in the loops may touch the same bytes.
    risk: Overlap

    @property
    def changes_nothing(self) -> bool:
        """Whether it stores each element where it came from."""
        return self.source.view.storage is self.target.view.storage


def find_copy_nests(model: Model, options: Options) -> Iterator[CopyNest]:
    """The nests that might go: they fill or empty a temporary, or they change nothing."""
    overlaps = cache(lambda: Overlaps(model, options.args_may_alias))
    for loop in model.loops:
        for op in ops_in(loop.scopes[0].block):
            if op.name in _STORES and not is_marked(op) and (pair := _only_moved_by(model, op)):
                nests = (_as_copy(model, overlaps, loops, *pair) for loops in _nests_around(loop))
                yield from islice(filter(None, nests), 1)


def _only_moved_by(model: Model, store: ir.Operation) -> tuple[Access, Access] | None:
    """The accesses of a load and a store, if all that is loaded goes there and nowhere else."""
    load = defining_op(store.operands[0])
    if (
        load is None
        or load.name not in _LOADS
        or load.block != store.block
        or sum(not is_marked(user) for user, _ in uses_of(load.result)) > 1
    ):
        return None
    ends = []
    for op, buffer in ((load, load.operands[0]), (store, store.operands[1])):
        map_ = getattr(op.attributes.get("permutation_map"), "value", None)
        if buffer not in model.views or (
            map_ and map_ != ir.AffineMap.get_minor_identity(map_.n_dims, len(map_.results))
        ):
            return None
        position = model.node_of(op).position
        accesses = between(model.views[buffer].storage.accesses, position, position)
        ends += [access for access in accesses if access.effect != USE and access.is_exact]
    is_alike = load.operands[0].type.element_type == store.operands[1].type.element_type
    return (ends[0], ends[1]) if len(ends) == 2 and is_alike else None


def _nests_around(loop: Construct) -> Iterator[list[Construct]]:
    """The nests of counted loops that end in `loop`, outermost loop first."""
    nest: list[Construct] = []
    while loop.inductions and loop.node:
        nest = [loop, *nest]
        yield nest
        loop = loop.node.scope.construct


def _as_copy(
    model: Model,
    overlaps: Callable[[], Overlaps],
    loops: list[Construct],
    load: Access,
    store: Access,
) -> CopyNest | None:
    nodes = [loop.node for loop in loops if loop.node]
    inductions = [induction for loop in loops for induction in loop.inductions]
    ranges = {each.variable: span for each in inductions if (span := _range_of(model, each))}
    source, target = _swept(model, load, ranges), _swept(model, store, ranges)
    if len(ranges) < len(inductions) or source is None or target is None:
        return None
    source, target = _seen_from(nodes[0], source), _seen_from(nodes[0], target)
    if source.view.storage is target.view.storage:
        may_go = source.subset is not None and source.subset == target.subset
    else:
        may_go = (
            _is_rectangular(model, loops[0], source, target)
            and all(_can_be_a_view(each, nodes[0]) for each in (source, target))
            and _moves_a_whole_temporary(source, target)
        )
    if not (may_go and _walk_alike(ranges, source, target)):
        return None
    risk = _risk_from_other_work(overlaps(), nodes[0], load, store)
    return (
        None
        if risk is Overlap.MAYBE
        else CopyNest(nodes, load.node, store.node, source, target, risk)
    )


def _seen_from(place: Node, window: Window) -> Window:
    """A temporary of the loop may have been placed in a buffer that exists before it."""
    view = window.view
    while not view.is_defined_before(place) and view.is_same and view.parent:
        view = view.parent
    is_alike = view.value is not None and view.shape == window.view.shape
    return window._replace(view=view) if is_alike else window


def _range_of(model: Model, induction: Induction) -> Span | None:
    _, start, stop, step = induction
    if start is None or stop is None or not isinstance(step, int) or step < 1:
        return None
    count = stop - start if step == 1 else model.symbols.binary("ceildivsi", stop - start, step)
    return Span(start, count, step)


def _swept(model: Model, access: Access, ranges: Mapping[Atom, Span]) -> Window | None:
    """All that a load or a store touches over the loops, if that is a box."""
    assert access.operand is not None
    (op, number), view = access.operand, access.view
    moved, rank = (op.operands[0] if number else op.result).type, len(view.shape)
    lanes = [] if moved == view.value.type.element_type else shape_of(moved)
    box, walkers = [], []
    for axis, index in enumerate(model.indices.of_access(op, number, rank)):
        # For each thing that walks along this axis: its stride, and how many steps it takes.
        walks: dict[Hashable, tuple[int, Expr]] = {}
        if rank - axis <= len(lanes):
            walks[axis - rank] = 1, lanes[axis - rank]
        for variable, (start, count, step) in reversed(list(ranges.items())):
            if scale := 0 if isinstance(index, int) else dict(index.terms).get(variable, 0):
                index += (start - variable.expr) * scale
                walks[variable] = scale * step, count
        order = sorted(
            (each for each in walks if walks[each][1] != 1), key=lambda each: -walks[each][0]
        )
        if (span := _end_to_end(index, [walks[each] for each in order])) is None:
            return None
        box.append(span)
        walkers += [tuple(order)] if order else []
    return Window(view, box, walkers)


def _end_to_end(start: Expr, walks: list[tuple[int, Expr]]) -> Span | None:
    """One span for walks along one axis, if each steps on to where the one inside it ends."""
    if not walks:
        return Span(start, 1)
    (outer_stride, count), (step, _) = walks[0], walks[-1]
    is_seamless = all(stride == steps * inner for (stride, _), (inner, steps) in pairwise(walks))
    return Span(start, count * (outer_stride // step), step) if step > 0 and is_seamless else None


def _is_rectangular(model: Model, loop: Construct, *windows: Window) -> bool:
    """Whether the windows' bounds can be worked out before the loop."""
    numbers = (number for window in windows for span in window.box for number in span[:2])
    return not any(varies_in(model, loop, number) or may_trap(number) for number in numbers)


def _walk_alike(ranges: Mapping[Atom, Span], source: Window, target: Window) -> bool:
    """Whether each loop walks along one axis, and all come in the same order on both sides."""
    long = [variable for variable, span in ranges.items() if span.size != 1]
    walking = (each for group in source.walkers for each in group if isinstance(each, Atom))
    return source.walkers == target.walkers and Counter(walking) == Counter(long)


def _risk_from_other_work(overlaps: Overlaps, loop: Node, load: Access, store: Access) -> Overlap:
    """Whether anything else in the loop may stop it, write the source, or touch the target."""
    model, risk = overlaps.model, Overlap.NEVER
    if model.stop_between(loop.position, loop.end):
        return Overlap.MAYBE
    for end, clashing in ((load, WRITE | FREE), (store, READ | WRITE | FREE)):
        for storage, level in [(end.storage, Overlap.MAYBE), *overlaps.overlapping(end.storage)]:
            inside = between(storage.accesses, loop.position, loop.end)
            if any(
                each.effect & clashing and each.node not in (load.node, store.node)
                for each in inside
            ):
                risk = max(risk, level)
    return risk


def _can_be_a_view(window: Window, place: Node) -> bool:
    view = window.view
    is_outside = any(
        at_most(span.size, 0) or at_most(span.start, -1) or at_most(size, span.last)
        for span, size in zip(window.box, view.shape, strict=True)
    )
    return view.layout is not None and view.is_defined_before(place) and not is_outside


def _moves_a_whole_temporary(source: Window, target: Window) -> bool:
    """A copy then means the same: its sides do not overlap, and no size is negative."""
    return any(
        own.subset == WHOLE
        and own.view.storage.is_temporary
        and not own.view.storage.why_fixed
        and own.view.storage not in other.view.storage.roots()
        for own, other in ((source, target), (target, source))
    )
