"""The strided layout of a memref type, and what each view op makes of it.

The inference follows MLIR's own to the letter, because the verifier compares the two.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from mlir import ir

from pydps._mlir.ops import DYNAMIC

# A number, or None where the type says `?`.
Static = int | None
Groups = Sequence[Sequence[int]]


def _times(left: Static, right: Static) -> Static:
    if left == 0 or right == 0:
        return 0
    return None if left is None or right is None else left * right


def static(number: int) -> Static:
    return None if number == DYNAMIC else number


def encoded(numbers: Sequence[Static]) -> list[int]:
    return [DYNAMIC if number is None else number for number in numbers]


class Layout(NamedTuple):
    """The sizes, strides and offset that a memref type states."""

    shape: tuple[Static, ...]
    strides: tuple[Static, ...]
    offset: Static
    # The type has no layout attribute, so it is contiguous even where its strides are dynamic.
    plain: bool = False

    @staticmethod
    def identity(shape: Sequence[Static]) -> Layout:
        strides: list[Static] = []
        stride: Static = 1
        for size in reversed(shape):
            strides.append(stride)
            stride = _times(stride, size) or None
        return Layout(tuple(shape), tuple(reversed(strides)), 0, plain=True)

    @staticmethod
    def of(type_: ir.Type) -> Layout | None:
        """The layout of a memref type. None if that is unranked, or has a general affine map."""
        if not isinstance(type_, ir.MemRefType):
            return None
        shape = tuple(map(static, type_.shape))
        attribute = type_.layout
        if isinstance(attribute, ir.StridedLayoutAttr):
            return Layout(shape, tuple(map(static, attribute.strides)), static(attribute.offset))
        is_identity = type_.affine_map == ir.AffineMap.get_identity(len(shape))
        return Layout.identity(shape) if is_identity else None

    def as_type(self, like: ir.Type) -> ir.Type:
        """A memref of this layout, with the elements and the memory space of `like`."""
        offset, *strides = encoded([self.offset, *self.strides])
        attribute = None if self.plain else ir.StridedLayoutAttr.get(offset, strides)
        space = getattr(like, "memory_space", None)
        return ir.MemRefType.get(encoded(self.shape), like.element_type, attribute, space)

    @property
    def is_dense(self) -> bool:
        """Whether it is known to be laid out as the identity layout is, whatever the type says."""
        return self.plain or (
            self.offset == 0
            and None not in self.strides
            and self.strides == Layout.identity(self.shape).strides
        )

    @property
    def overlaps_itself(self) -> bool:
        return not self.plain and may_overlap_itself(self.shape, self.strides)

    @property
    def _has_identity_map(self) -> bool:
        """Whether MLIR takes it for the identity layout when it infers a reshape's type."""
        return self.plain or (self.offset == 0 and self.strides == (1,))

    def implies(self, other: Layout) -> bool:
        """Whether a cast to `other` would claim nothing new about the strides or the offset."""
        if other.plain:
            return self.is_dense
        pairs = zip((self.offset, *self.strides), (other.offset, *other.strides), strict=True)
        return all(claimed in (None, known) for known, claimed in pairs)

    def resized(self, shape: Sequence[Static]) -> Layout:
        """The same bytes under a type that knows more, or less, about the sizes."""
        return Layout.identity(shape) if self.plain else self._replace(shape=tuple(shape))

    def after_cast_from(self, source: Layout) -> Layout:
        """What a cast to this layout can give without a false claim, if its source has that one."""
        return self if source.implies(self) else source.resized(self.shape)

    def sliced(
        self,
        offsets: Sequence[Static],
        sizes: Sequence[Static],
        steps: Sequence[Static],
        kept_axes: Sequence[int],
    ) -> Layout:
        offset = self.offset
        for start, stride in zip(offsets, self.strides, strict=True):
            shift = _times(start, stride)
            offset = None if offset is None or shift is None else offset + shift
        strides = tuple(_times(self.strides[axis], steps[axis]) for axis in kept_axes)
        return Layout(tuple(sizes[axis] for axis in kept_axes), strides, offset)

    def permuted(self, order: Sequence[int]) -> Layout:
        shape = tuple(self.shape[axis] for axis in order)
        return Layout(shape, tuple(self.strides[axis] for axis in order), self.offset)

    def expanded(self, groups: Groups, shape: Sequence[Static]) -> Layout:
        if self._has_identity_map:
            return Layout.identity(shape)
        strides: list[Static] = [1] * len(shape)
        for stride, group in zip(self.strides, groups, strict=True):
            for axis in reversed(group):
                strides[axis] = stride
                stride = _times(stride, shape[axis])
        return Layout(tuple(shape), tuple(strides), self.offset)

    def collapsed(self, groups: Groups) -> Layout | None:
        """The layout after a `collapse_shape`. None unless each group is known to be contiguous."""
        shape = []
        for group in groups:
            sizes = [size for axis in group if (size := self.shape[axis]) is not None]
            shape.append(prod(sizes) if len(sizes) == len(group) else None)
        if self._has_identity_map:
            return Layout.identity(shape)
        strides: list[Static] = []
        for group in groups:
            axes = [axis for axis in group if self.shape[axis] != 1] or [group[0]]
            for outer, inner in itertools.pairwise(axes):
                expected = _times(self.strides[inner], self.shape[inner])
                if expected is None or self.strides[outer] != expected:
                    return None
            is_known = self.shape[axes[-1]] is not None or axes[-1] == group[0]
            strides.append(self.strides[axes[-1]] if is_known else None)
        return Layout(tuple(shape), tuple(strides), self.offset)


def plain_type(shaped: ir.Type) -> ir.Type:
    """The identity-layout memref with the shape and elements of a ranked tensor or memref."""
    return Layout.identity([static(size) for size in shaped.shape]).as_type(shaped)


def window_attributes(
    offsets: Sequence[Static], sizes: Sequence[Static], strides: Sequence[Static], buffers: int = 1
) -> dict[str, ir.Attribute]:
    """The attributes of an op such as a subview, which takes an operand for each None."""
    parts = {"offsets": offsets, "sizes": sizes, "strides": strides}
    segments = ir.DenseI32ArrayAttr.get(
        [*[1] * buffers, *(list(part).count(None) for part in parts.values())]
    )
    statics = {f"static_{name}": ir.DenseI64ArrayAttr.get(encoded(p)) for name, p in parts.items()}
    return {"operandSegmentSizes": segments, **statics}


def memory_space_of(shaped: ir.Type) -> str | None:
    """The memory space as text, since the bindings cannot compare an attribute with None."""
    space = getattr(shaped, "memory_space", None)
    return None if space is None else str(space)


def kept_axes(sizes: Sequence[int], result_shape: Sequence[int]) -> list[int]:
    """The axes that a subview with these static sizes does not drop."""
    kept: list[int] = []
    for axis, size in enumerate(sizes):
        if len(kept) < len(result_shape) and size == result_shape[len(kept)]:
            kept.append(axis)
    return kept


def may_overlap_itself(sizes: Sequence[Static], strides: Sequence[Static]) -> bool:
    """Whether the strides that are known fail to step over the axes below them."""
    known = [(abs(s), n) for s, n in zip(strides, sizes, strict=True) if s is not None and n != 1]
    reach = 0
    for stride, size in sorted(known, key=lambda axis: axis[0]):
        if stride <= reach:
            return 0 not in sizes
        reach += stride * ((size or 2) - 1)
    return False
