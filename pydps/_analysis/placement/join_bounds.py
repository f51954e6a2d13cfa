"""Finds how large the buffers at a join can get, where their sizes differ from edge to edge."""

from collections.abc import Sequence

from pydps._analysis.model.function_model import BufferJoin, Model
from pydps._analysis.model.storage import View
from pydps._analysis.model.symbolic import (
    Expr,
    Recipe,
    at_most,
    atoms_of,
    may_trap,
    sole_atom,
    upper_bound,
)
from pydps._analysis.placement.view_paths import retyping
from pydps._graphs import post_order
from pydps._mlir.layouts import Layout


def bounds_of(model: Model, joins: list[BufferJoin]) -> dict[BufferJoin, list[Expr]]:
    """For each join, a shape in terms of the arguments that holds all its buffers; or nothing.

    The joins may pass buffers to each other. By induction, a size stays within the bound if it is
    at most a size that one of them received.
    """
    views = [view for join in joins for view in join.views]
    if len({len(view.shape) for view in views}) != 1 or not all(view.layout for view in views):
        return {}
    bound = [_bound_along(model, joins, axis) for axis in range(len(views[0].shape))]
    shape = [size for size in bound if size is not None]
    if len(shape) < len(bound) or not all(_takes_a_corner(view, shape) for view in views):
        return {}
    return dict.fromkeys(joins, shape)


def corner_layout(view: View, bound: list[Expr]) -> Layout:
    """The layout of the first elements along each axis of a buffer of the shape `bound`."""
    assert view.layout is not None
    rank, whole = len(bound), Layout.identity([n if isinstance(n, int) else None for n in bound])
    return whole.sliced([0] * rank, view.layout.shape, [1] * rank, range(rank))


def _takes_a_corner(view: View, bound: list[Expr]) -> bool:
    layout = corner_layout(view, bound)
    assert view.layout is not None
    is_dense = layout.implies(view.layout)
    return is_dense or not (view.storage.needs_identity or retyping(view, layout).blocker)


def _bound_along(model: Model, joins: list[BufferJoin], axis: int) -> Expr | None:
    views = [view for join in joins for view in join.views]
    received = [view.shape[axis] for view in views if _is_open(view, axis)]

    def is_given(size: Expr) -> bool:
        return model.is_known_on_entry(size) and not may_trap(size)

    def is_usable(size: Expr) -> bool:
        return all(atom.expr in received or is_given(atom.expr) for atom in atoms_of(size))

    limits = []
    sizes = [edge.view.shape[axis] for join in joins for edge in join.incoming]
    for size in post_order(sizes, _candidates_of):
        if _candidates_of(size):
            continue
        limit = upper_bound(size, is_usable)
        if limit is not None and is_given(limit):
            limits.append(limit)
        elif limit is None or not _never_grows(limit, received):
            return None
    return model.indices.extreme("maxsi", [0, *limits]) if limits else None


def _candidates_of(size: Expr) -> Sequence[Expr]:
    """The operands of a maximum, which is within any bound that holds for each of them."""
    atom = sole_atom(size)
    return atom.operands if atom and atom.recipe == Recipe("arith.maxsi") else ()


def _is_open(view: View, axis: int) -> bool:
    """Whether that size is just whatever the join receives."""
    atom = sole_atom(view.shape[axis])
    return atom is not None and atom.axis == axis and atom.value == view.value


def _never_grows(size: Expr, received: list[Expr]) -> bool:
    return any(at_most(size, each) for each in received)
