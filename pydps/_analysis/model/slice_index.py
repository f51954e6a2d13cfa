"""Finds the accesses that may touch one slice of a buffer, without visiting those to the others."""

from bisect import bisect_left, insort
from collections.abc import Iterable
from typing import Generic, NamedTuple, Protocol, TypeVar

from pydps._analysis.model.order import Node, enclosing_scopes
from pydps._analysis.model.subsets import Span, Subset, is_static
from pydps._analysis.model.symbolic import Expr, at_most


class _Access(Protocol):
    node: Node
    subset: Subset

    @property
    def ends_life(self) -> bool: ...


_A = TypeVar("_A", bound=_Access)


class _Slice(NamedTuple):
    """All elements from `start` up to `end` along one axis of a frame."""

    axis: tuple[tuple[Expr, ...], int]
    start: Expr
    end: Expr


def _slice_around(subset: Subset, node: Node) -> _Slice | None:
    """The slice that holds `subset`, if there is one that is the same each time `node` runs."""
    if not subset or not (is_static(subset[:1]) or _runs_once(node)):
        return None
    frame, box = subset[0]
    for axis, (size, span) in enumerate(zip(frame, box, strict=True)):
        if span != Span(0, size) and span.step == 1:
            return _Slice((frame, axis), span.start, span.start + span.size)
    return None


def _runs_once(node: Node) -> bool:
    return not any(scope.repeats for scope in enclosing_scopes(node))


class SliceIndex(Generic[_A]):
    """Slices along one axis that are proved to lie in order, each with its accesses."""

    def __init__(self, accesses: Iterable[_A]) -> None:
        self._slices: list[_Slice] = []
        self._accesses: list[list[_A]] = []
        self._others: list[_A] = []
        for access in accesses:
            self.add(access)

    def add(self, access: _A) -> None:
        insort(self._list_for(access), access, key=lambda each: each.node.position)

    def near(self, subset: Subset, node: Node) -> list[list[_A]] | None:
        """Sorted lists that hold every access that may touch `subset`. None if any access may."""
        wanted = _slice_around(subset, node)
        found = wanted and self._meeting(wanted)
        if found is None or len(found) > 1:
            return None
        return [self._others, *(self._accesses[number] for number in found)]

    def _list_for(self, access: _A) -> list[_A]:
        touched = None if access.ends_life else _slice_around(access.subset, access.node)
        found = touched and self._meeting(touched)
        if touched is None or found is None or len(found) > 1:
            return self._others
        if not found:
            self._slices.insert(found.start, touched)
            self._accesses.insert(found.start, [])
        known = self._slices[found.start]
        is_inside = at_most(known.start, touched.start) and at_most(touched.end, known.end)
        return self._accesses[found.start] if is_inside else self._others

    def _meeting(self, wanted: _Slice) -> range | None:
        """The numbers of the slices that are not proved to lie before or after `wanted`."""
        slices = self._slices
        if slices and slices[0].axis != wanted.axis:
            return None
        first = bisect_left(slices, True, key=lambda each: not at_most(each.end, wanted.start))
        end = bisect_left(slices, True, lo=first, key=lambda each: at_most(wanted.end, each.start))
        return range(first, end)
