"""Finds the nests of loops that do nothing but copy a box of one buffer to a box of another."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from mlir import ir

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.iterations import varies_in
from pydps._analysis.model.order import Construct, Induction, Node
from pydps._analysis.model.storage import View
from pydps._analysis.model.subsets import WHOLE, Span, Subset, narrowed
from pydps._analysis.model.symbolic import Atom, at_most, may_trap
from pydps._analysis.ops.effects import only_computes
from pydps._analysis.ops.marks import is_marked
from pydps._mlir.ops import ops_in

_LOADS, _STORES = ("affine.load", "memref.load"), ("affine.store", "memref.store")


class Window(NamedTuple):
    """A box of a view."""

    view: View
    box: list[Span]

    @property
    def subset(self) -> Subset | None:
        return narrowed(self.view.subset, self.view.shape, self.box)


class CopyNest(NamedTuple):
    """Without their axes of size 1, the two windows have one shape."""

    loop: Node
    source: Window
    target: Window


def find_copy_nests(model: Model) -> Iterator[CopyNest]:
    """The nests that might go: they fill or empty a temporary, or they change nothing."""
    for innermost in model.loops:
        match _work_of(innermost):
            case [load, store] if load.name in _LOADS and store.name in _STORES:
                if store.operands[0] != load.result:
                    continue
                nests = (_as_copy(model, loops, load, store) for loops in _nests_around(innermost))
                yield from islice(filter(None, nests), 1)


def _work_of(loop: Construct) -> list[ir.Operation]:
    """The ops of a loop's body, apart from arithmetic. Empty if the loop gives a result."""
    assert loop.node is not None
    *ops, _ = ops_in(loop.scopes[0].block)
    work = [op for op in ops if not (only_computes(op) or is_marked(op))]
    return [] if len(loop.node.op.results) or not loop.inductions else work


def _nests_around(loop: Construct) -> Iterator[list[Construct]]:
    """The perfect nests that end in `loop`, outermost loop first."""
    nest = [loop]
    while True:
        yield nest
        assert nest[0].node is not None
        outer = nest[0].node.scope.construct
        if not (outer.inductions and len(_work_of(outer)) == 1):
            return
        nest = [outer, *nest]


def _as_copy(
    model: Model, loops: list[Construct], load: ir.Operation, store: ir.Operation
) -> CopyNest | None:
    outermost = loops[0]
    assert outermost.node is not None
    inductions = [induction for loop in loops for induction in loop.inductions]
    ranges = {each.variable: span for each in inductions if (span := _range_of(model, each))}
    ends = [_swept(model, op, number, ranges) for op, number in ((load, 0), (store, 1))]
    if len(ranges) < len(inductions) or ends[0] is None or ends[1] is None:
        return None
    (source, order), (target, target_order) = ends[0], ends[1]
    if not (
        _is_rectangular(model, outermost, source, target)
        and _walk_alike(ranges, order, target_order)
    ):
        return None
    is_valid = all(_can_be_a_view(each, outermost.node) for each in (source, target))
    return (
        CopyNest(outermost.node, source, target) if is_valid and _may_go(source, target) else None
    )


def _is_rectangular(model: Model, loop: Construct, *windows: Window) -> bool:
    """Whether the windows' bounds can be worked out before the loop."""
    numbers = (number for window in windows for span in window.box for number in span[:2])
    return not any(varies_in(model, loop, number) or may_trap(number) for number in numbers)


def _walk_alike(ranges: Mapping[Atom, Span], source: list[Atom], target: list[Atom]) -> bool:
    """Whether each loop walks along one axis, and the axes come in the same order on both sides."""
    long = [variable for variable, span in ranges.items() if span.size != 1]
    return source == target and Counter(source) == Counter(long)


def _range_of(model: Model, induction: Induction) -> Span | None:
    _, start, stop, step = induction
    if start is None or stop is None or not isinstance(step, int) or step < 1:
        return None
    count = stop - start if step == 1 else model.symbols.binary("ceildivsi", stop - start, step)
    return Span(start, count, step)


def _swept(
    model: Model, op: ir.Operation, number: int, ranges: Mapping[Atom, Span]
) -> tuple[Window, list[Atom]] | None:
    """All that a load or a store touches, and the variable along each of its longer axes."""
    view, box, order = model.views[op.operands[number]], [], []
    for index in model.indices.of_access(op, number, len(view.shape)):
        terms = [] if isinstance(index, int) else [t for t in index.terms if t[0] in ranges]
        if not terms:
            box.append(Span(index, 1))
            continue
        (variable, scale), *others = terms
        start, count, step = ranges[variable]
        if others or scale < 0:
            return None
        box.append(Span(index + (start - variable.expr) * scale, count, step * scale))
        order += [] if count == 1 else [variable]
    return Window(view, box), order


def _can_be_a_view(window: Window, place: Node) -> bool:
    view = window.view
    is_outside = any(
        at_most(span.size, 0) or at_most(span.start, -1) or at_most(size, span.last)
        for span, size in zip(window.box, view.shape, strict=True)
    )
    return view.layout is not None and view.is_defined_before(place) and not is_outside


def _may_go(source: Window, target: Window) -> bool:
    """Also whether a copy means the same: its sides do not overlap, and no size is negative."""
    if source.view.storage is target.view.storage:
        is_real = (
            all(at_most(0, span.size) for span in source.box) or source.subset == source.view.subset
        )
        return is_real and source.subset is not None and source.subset == target.subset
    return any(
        own.subset == WHOLE
        and own.view.storage.is_temporary
        and not own.view.storage.why_fixed
        and own.view.storage not in other.view.storage.roots()
        for own, other in ((source, target), (target, source))
    )
