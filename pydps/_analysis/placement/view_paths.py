"""The views that lead from a home to a buffer of a temporary's shape, and who must be retyped."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from pydps._analysis.model.order import Node
from pydps._analysis.model.storage import View
from pydps._analysis.model.symbolic import Expr, Symbols
from pydps._mlir.layouts import Layout, Static

_MAX_CLIMB = 32


class ViewOp(Enum):
    CAST = "memref.cast"
    COLLAPSE = "memref.collapse_shape"
    EXPAND = "memref.expand_shape"
    REINTERPRET = "memref.reinterpret_cast"
    TRANSPOSE = "memref.transpose"
    REPEAT = "memref.subview"  # With stride 0 along the unit axes that grow.


@dataclass(frozen=True)
class Step:
    """One view op that is yet to be built, and the layout of its result."""

    op: ViewOp
    layout: Layout
    sizes: tuple[Expr, ...] = ()
    # Reassociation groups; or, as one group, the permutation or the strides.
    groups: Sequence[Sequence[int]] = ()

    def infer(self, source: Layout) -> Layout | None:
        shape = self.layout.shape
        if self.op is ViewOp.CAST:
            return self.layout.after_cast_from(source)
        if self.op is ViewOp.COLLAPSE:
            return source.collapsed(self.groups)
        if self.op is ViewOp.EXPAND:
            return source.expanded(self.groups, shape)
        if self.op is ViewOp.REINTERPRET:
            return Layout.identity(shape) if source.is_dense else None
        if self.op is ViewOp.TRANSPOSE:
            return source.permuted(self.groups[0])
        return source.sliced([0] * len(shape), shape, self.groups[0], range(len(shape)))


class ViewPath:
    """A chain of view ops from `base`, built step by step. `layout` is None if one fails."""

    def __init__(self, base: View, sizes: Sequence[Expr], symbols: Symbols) -> None:
        self.base, self.layout, self.steps = base, base.layout, list[Step]()
        self._sizes, self._symbols = tuple(sizes), symbols

    def _add(
        self,
        op: ViewOp,
        shape: Sequence[Static],
        sizes: Sequence[Expr],
        groups: Sequence[Sequence[int]] = (),
    ) -> None:
        if self.layout is not None:
            wanted = self.layout.resized(shape) if op is ViewOp.CAST else Layout.identity(shape)
            self.layout = Step(op, wanted, (), groups).infer(self.layout)
            self._sizes = tuple(sizes)
        if self.layout is not None:
            self.steps.append(Step(op, self.layout, self._sizes, groups))

    def reshape(self, shape: Sequence[Static], sizes: Sequence[Expr]) -> None:
        """Add the steps to that shape: collapse as little as will do, then expand."""
        if self.layout is None or (self.layout.shape, self._sizes) == (tuple(shape), tuple(sizes)):
            return
        old, new = _common_groups(self._sizes, sizes, self._symbols)
        if any([shape[axis] for axis in group].count(None) > 1 for group in new):
            # MLIR cannot lower an expand_shape that splits one size into two dynamic ones.
            self._add(ViewOp.REINTERPRET, shape, sizes)
            return
        middle = Layout.identity(shape).collapsed(new)
        assert middle is not None
        middle_sizes = [self._symbols.product(sizes[axis] for axis in group) for group in new]
        if len(old) < len(self._sizes):
            self._add(ViewOp.COLLAPSE, middle.shape, middle_sizes, old)
        if self.layout is not None and self.layout.shape != middle.shape:
            self._add(ViewOp.CAST, middle.shape, middle_sizes)
        if len(new) < len(sizes):
            self._add(ViewOp.EXPAND, shape, sizes, new)
        self._sizes = tuple(sizes)

    def rearrange(self, axes: Sequence[int | None], target: View) -> None:
        """Put the source axis `axes[n]` at `n`, and repeat the elements where there is none."""
        assert self.layout is not None and target.layout is not None
        shape, sizes = self.layout.shape, self._sizes
        order = [axis for axis in axes if axis is not None]
        if not len(order) == len(axes) == len(shape):
            long = [axis for axis, size in enumerate(shape) if size != 1]
            shape, sizes = tuple(shape[n] for n in long), tuple(sizes[n] for n in long)
            self.reshape(shape, sizes)
            axes = [long.index(axis) if axis in long else None for axis in axes]
            order = [axis for axis in axes if axis is not None]
        if order != sorted(order):
            self._add(
                ViewOp.TRANSPOSE, [shape[n] for n in order], [sizes[n] for n in order], [order]
            )
        self.reshape(
            [1 if axis is None else shape[axis] for axis in axes],
            [1 if axis is None else sizes[axis] for axis in axes],
        )
        wanted = target.layout.shape
        steps = [
            int(axis is not None or size == 1) for axis, size in zip(axes, wanted, strict=True)
        ]
        if 0 in steps:
            self._add(ViewOp.REPEAT, wanted, target.shape, [steps])
        elif self.layout is not None and self.layout.shape != wanted:
            self._add(ViewOp.CAST, wanted, target.shape)

    def prefer_identity(self) -> None:
        """Cast a dense layout to the identity layout, which spares every user a new type."""
        if self.layout is not None and self.layout.is_dense and not self.layout.plain:
            self.layout = Layout.identity(self.layout.shape)
            self.steps.append(Step(ViewOp.CAST, self.layout, self._sizes))


def _common_groups(
    old: Sequence[Expr], new: Sequence[Expr], symbols: Symbols
) -> tuple[list[list[int]], list[list[int]]]:
    """Split both shapes into as many runs as possible that have equal products."""
    if not old or not new:
        return [], []
    cuts = [(0, 0)]
    for i in range(1, len(old)):
        product = symbols.product(old[:i])
        for j in range(cuts[-1][1] + 1, len(new)):
            if symbols.product(new[:j]) == product:
                cuts.append((i, j))
                break
    cuts.append((len(old), len(new)))
    runs = list(itertools.pairwise(cuts))
    return (
        [list(range(start[0], end[0])) for start, end in runs],
        [list(range(start[1], end[1])) for start, end in runs],
    )


def path_between(own: View, other: View, temporary: View, symbols: Symbols) -> ViewPath:
    """The views that give the home the shape of `temporary`, if its view `own` is to be `other`."""
    assert own.layout and other.layout and temporary.layout
    base = _simplest_base(other, temporary.layout)
    sizes: Sequence[Expr] = base.shape
    if base.layout and None in base.layout.shape:
        # The two sides know their dynamic sizes under different names. Use the temporary's.
        sizes, units = own.shape, base.layout.shape.count(1)
        if len(own.shape) != len(base.shape) or units or 1 in own.layout.shape:
            long = [size for size, n in zip(own.shape, own.layout.shape, strict=True) if n != 1]
            is_alike = len(long) == len(base.shape) - units
            sizes = (
                [1 if n == 1 else long.pop(0) for n in base.layout.shape]
                if is_alike
                else base.shape
            )
    path = ViewPath(base, sizes, symbols)
    path.reshape(temporary.layout.shape, temporary.shape)
    path.prefer_identity()
    return path


def _simplest_base(view: View, wanted: Layout) -> View:
    """The view nearest the root that has just the elements of `view`; one of that shape if any."""
    chain = [view]
    while len(chain) < _MAX_CLIMB and view.is_reshape and (parent := view.parent):
        assert view.layout and parent.layout
        is_static = None not in (*view.layout.shape, *parent.layout.shape)
        keeps_axes = view.is_same and None in chain[0].layout.shape  # type: ignore[union-attr]
        if parent.storage.root() is not view.storage.root() or not (is_static or keeps_axes):
            break
        view = parent
        chain.append(view)
    matching = [view for view in chain if view.layout and view.layout.shape == wanted.shape]
    return (matching or chain)[-1]


class Retyping(NamedTuple):
    """The views whose layout would change, or else the op that cannot take that."""

    changes: list[tuple[View, Layout]]
    blocker: Node | None = None


def retyping(root: View, layout: Layout) -> Retyping:
    """The views of `root` whose layout changes if it gets `layout`."""
    changes = [(root, layout)] if layout != root.layout else []
    for view, new in changes:
        if view.needs_type:
            return Retyping([], view.needs_type)
        if view.needs_unit_stride and new.strides[-1:] not in ((), (1,)):
            return Retyping([], view.needs_unit_stride)
        for child in view.children:
            inferred = child.infer(new) if child.infer else None
            if inferred is None:
                return Retyping([], child.place)
            if inferred != child.layout:
                changes.append((child, inferred))
    return Retyping(changes)
