"""Finds how large the buffers at a join can get, where their sizes differ from edge to edge."""

from typing import NamedTuple

from pydps._analysis.model.function_model import BufferJoin, Model
from pydps._analysis.model.storage import View
from pydps._analysis.model.symbolic import Expr, at_most, atoms_of, may_trap, sole_atom
from pydps._analysis.model.upper_bounds import choices_of_maximum, upper_bound
from pydps._analysis.placement.view_paths import retyping
from pydps._graphs import post_order
from pydps._mlir.layouts import Layout


class Bound(NamedTuple):
    shape: list[Expr]
    # Smaller contents lie at the start without gaps, not in a corner where each keeps its place.
    is_packed: bool

    def layout_for(self, view: View) -> Layout:
        assert view.layout is not None
        if self.is_packed:
            return Layout.identity(view.layout.shape)
        rank = len(self.shape)
        return self.layout.sliced([0] * rank, view.layout.shape, [1] * rank, range(rank))

    @property
    def layout(self) -> Layout:
        return Layout.identity([size if isinstance(size, int) else None for size in self.shape])


def bounds_of(model: Model, joins: list[BufferJoin]) -> dict[BufferJoin, Bound]:
    """For each join, a shape in terms of the arguments that holds all its buffers; or nothing.

    The joins may pass buffers to each other. By induction, a size stays within the bound if it is
    at most a size that one of them received.
    """
    views = [view for join in joins for view in join.views]
    if len({len(view.shape) for view in views}) != 1 or not all(view.layout for view in views):
        return {}
    bound = [_bound_along(model, joins, axis) for axis in range(len(views[0].shape))]
    shape = [size for size in bound if size is not None]
    candidates = [
        Bound(shape, is_packed) for is_packed in (False, True) if len(shape) == len(bound)
    ]
    fitting = (each for each in candidates if all(_takes(v, each.layout_for(v)) for v in views))
    return dict.fromkeys(joins, found) if (found := next(fitting, None)) else {}


def _takes(view: View, layout: Layout) -> bool:
    assert view.layout is not None
    is_implied = layout.implies(view.layout)
    return is_implied or not (view.storage.needs_identity or retyping(view, layout).blocker)


def _bound_along(model: Model, joins: list[BufferJoin], axis: int) -> Expr | None:
    views = [view for join in joins for view in join.views]
    received = [view.shape[axis] for view in views if _is_open(view, axis)]

    def is_given(size: Expr) -> bool:
        return model.is_known_on_entry(size) and not may_trap(size)

    def is_usable(size: Expr) -> bool:
        return all(atom.expr in received or is_given(atom.expr) for atom in atoms_of(size))

    limits = []
    sizes = [edge.view.shape[axis] for join in joins for edge in join.incoming]
    for size in post_order(sizes, choices_of_maximum):
        if choices_of_maximum(size):
            continue
        limit = upper_bound(size, is_usable)
        if limit is not None and is_given(limit):
            limits.append(limit)
        elif limit is None or not _never_grows(limit, received):
            return None
    return model.indices.extreme("maxsi", [0, *limits]) if limits else None


def _is_open(view: View, axis: int) -> bool:
    """Whether that size is just whatever the join receives."""
    atom = sole_atom(view.shape[axis])
    return atom is not None and atom.axis == axis and atom.value == view.value


def _never_grows(size: Expr, received: list[Expr]) -> bool:
    return any(at_most(size, each) for each in received)
