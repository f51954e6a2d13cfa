"""A `tensor.reshape` as a collapse and an expansion, where its types alone say which."""

from itertools import pairwise
from math import prod
from typing import NamedTuple

from mlir import ir

from pydps._mlir.ops import DYNAMIC, shape_of

_Groups = tuple[tuple[int, ...], ...]


class DynamicSize(NamedTuple):
    """That of the result is that of the source's `axis`, times `factor`, over `divisor`."""

    axis: int
    factor: int
    divisor: int


class Regrouping(NamedTuple):
    source: ir.Type
    merges: _Groups
    merged: ir.Type
    splits: _Groups
    result: ir.Type
    dynamic_size: DynamicSize | None


def regrouping_of(reshape: ir.Operation) -> Regrouping | None:
    """It merges as few axes as it can. Both sides are static, or each has one dynamic size."""
    source, result = reshape.operands[0].type, reshape.result.type
    old, new = shape_of(source), shape_of(result)
    if (
        not (old and new and source.encoding is None and result.encoding is None)
        or 0 in (*old, *new)
        or (old.count(DYNAMIC), new.count(DYNAMIC)) not in ((0, 0), (1, 1))
    ):
        return None
    old_cuts, new_cuts = _cuts(old), _cuts(new)
    shared = [place for place in old_cuts if place in new_cuts]
    merges = _groups([old_cuts[place] for place in shared], len(old))
    splits = _groups([new_cuts[place] for place in shared], len(new))
    parts = [[old[axis] for axis in group] for group in merges]
    shape = [DYNAMIC if DYNAMIC in sizes else prod(sizes) for sizes in parts]
    size = None
    if DYNAMIC in old:
        size = DynamicSize(old.index(DYNAMIC), static_volume(old), static_volume(new))
    merged = ir.RankedTensorType.get(shape, source.element_type)
    return Regrouping(source, merges, merged, splits, result, size)


def static_volume(shape: list[int]) -> int:
    return prod(size for size in shape if size != DYNAMIC)


def _cuts(shape: list[int]) -> dict[int, int]:
    """The axes before which a shape can be cut in two, by the volume of the part that is static.

    That is the first part, or else, with a minus sign, the second.
    """
    cuts: dict[int, int] = {}
    for axis in range(1, len(shape)):
        first, second = shape[:axis], shape[axis:]
        if set(first) != {1} and set(second) != {1}:
            cuts.setdefault(-prod(second) if DYNAMIC in first else prod(first), axis)
    return cuts


def _groups(cuts: list[int], rank: int) -> _Groups:
    return tuple(tuple(range(*bounds)) for bounds in pairwise([0, *cuts, rank]))
