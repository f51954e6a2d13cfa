"""What an op proves only where it runs: that its operands are equally big, and in bounds.

A placement relies on both wherever the temporary is used. So either they can be proved without the
op, or the op must run whenever the temporary is used.
"""

from collections.abc import Sequence

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.order import Node, Scope, dominates, enclosing_scopes
from pydps._analysis.model.storage import Access, Kind, View
from pydps._analysis.model.subsets import Subset, squeezed
from pydps._analysis.model.symbolic import Symbols, at_most
from pydps._graphs import post_order


def always_fits(
    own: Access, other: Access, axes: Sequence[int | None] | None, symbols: Symbols
) -> bool:
    """Whether, on every path, `other` is in bounds and has the shape of the temporary `own`."""
    shape = other.view.shape
    if axes is not None:
        shape = tuple(1 if axis is None else shape[axis] for axis in axes)
    if other.storage.kind is Kind.ALIAS and not other.storage.view.is_defined_before(
        own.storage.view.place
    ):
        return False
    if squeezed(shape) != squeezed(own.view.shape) or _claims_a_layout(other.view):
        return False
    sizes = other.view.shape if other.storage.kind is Kind.GLOBAL else other.storage.view.shape
    if other.subset:
        sizes = tuple(span.size for span in other.subset[-1].box)
    is_as_big = symbols.product(sizes) == symbols.product(own.storage.view.shape)
    return is_as_big and is_in_bounds(other.subset)


def is_in_bounds(subset: Subset) -> bool:
    return all(
        at_most(0, span.start) and at_most(span.last + 1, size)
        for frame, box in subset
        for span, size in zip(box, frame, strict=True)
    )


def _claims_a_layout(view: View | None) -> bool:
    while view is not None and not (view.is_same and not view.is_reshape):
        view = view.parent
    return view is not None


def runs_whenever(model: Model, node: Node, other: Node) -> bool:
    """Whether every run that reaches `other` has reached `node`, or will."""
    if dominates(node, other):
        return True
    return _is_on_the_way(node, other) and not _may_stop_on_the_way(model, node, other)


def _may_stop_on_the_way(model: Model, node: Node, other: Node) -> bool:
    start = other
    while not start.scope.contains(node) and (holder := start.scope.construct.node):
        start = holder
    # In a loop of blocks, the way to `node` may lead through earlier ones.
    is_cyclic = not start.scope.contains(node) and start.scope.repeats
    return model.stop_between(0 if is_cyclic else start.position, node.position) is not None


def _is_on_the_way(node: Node, other: Node) -> bool:
    if node.scope is other.scope:
        return True
    around_other = {scope.construct: scope for scope in enclosing_scopes(other)}
    for scope in enclosing_scopes(node):
        construct = scope.construct
        starts = [around_other[construct]] if construct in around_other else construct.entries
        if starts == [scope] and construct in around_other:
            return True
        if construct.may_be_skipped and construct not in around_other:
            return False
        if not _is_on_every_path(scope, starts):
            return False
        if construct in around_other:
            return True
    return False


def _is_on_every_path(scope: Scope, starts: list[Scope]) -> bool:
    return not any(s.is_exit for s in post_order(starts, lambda s: s.successors, seen={scope}))
