"""The question that every rewrite asks: may this temporary live in that view?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from pydps._analysis.model.function_model import Model, Transfer
from pydps._analysis.model.order import Node
from pydps._analysis.model.reasons import Refusal
from pydps._analysis.model.storage import Access, Input, Storage
from pydps._analysis.model.subsets import WHOLE, Subset, nested, squeezed
from pydps._analysis.model.summaries import Overlap
from pydps._analysis.placement.interference import Question, find_conflict
from pydps._analysis.placement.motion import Motion
from pydps._analysis.placement.view_paths import Retyping, ViewPath, path_between, retyping
from pydps._analysis.queries.overlap import Overlaps
from pydps._options import Options


@dataclass
class Context:
    """What all proposals for one function share."""

    model: Model
    options: Options
    overlaps: Overlaps
    motion: Motion
    # The ops that move data unchanged, by node.
    transfers: dict[Node, Transfer]


class Initializer(NamedTuple):
    """A fill or a copy into the home that is to move up to just before the temporary's birth."""

    node: Node
    accesses: list[Access]
    scalars: list[Input]
    dependence: Overlap


@dataclass(frozen=True)
class Proposal:
    """A placement that one op, such as a copy, suggests.

    `own` is that op's access to the temporary, and `other` its access to the home. The temporary
    would lie where the two touch the same bytes. Its allocation is `temporary.view.place.op`.
    """

    context: Context
    own: Access
    other: Access
    temporary: Storage
    # Those of the temporary, or of one of its live ranges, and the place where that begins.
    accesses: list[Access]
    birth: Node
    # If the op is a transpose or broadcast that is to become a view.
    axes: tuple[int | None, ...] | None = None
    # The home is the very tensor that the program updates, so its layout comes as no surprise.
    is_authors_choice: bool = False
    initializers: tuple[Initializer, ...] = ()

    @staticmethod
    def to_move(context: Context, own: Access, other: Access, **details: Any) -> Proposal:
        temporary = own.storage
        accesses, birth = temporary.accesses, temporary.birth
        assert birth is not None
        return Proposal(context, own, other, temporary, accesses, birth, **details)

    @property
    def home(self) -> Storage:
        return self.other.storage

    @property
    def repeats_elements(self) -> bool:
        """Whether the temporary is a broadcast's result, many of whose elements would be one."""
        pairs = zip(self.axes or (), self.own.view.shape, strict=False)
        return any(axis is None and size != 1 for axis, size in pairs)

    def locate(self, subset: Subset) -> Subset:
        """Where a subset of the temporary would lie in the home."""
        if self.axes is not None or not subset:
            return self.other.subset
        own, other = squeezed(self.own.view.shape), squeezed(self.other.view.shape)
        if subset[0].frame == own and len(own) == len(other):
            subset = (subset[0]._replace(frame=other), *subset[1:])  # Other names, same sizes.
        return nested(self.other.subset, subset)

    @cached_property
    def path(self) -> ViewPath:
        """The views that would lead from the home to a buffer of the temporary's shape."""
        own, other, symbols = self.own.view, self.other.view, self.context.model.symbols
        temporary = self.temporary.view
        if self.axes is None:
            return path_between(own, other, temporary, symbols)
        assert temporary.layout is not None
        sizes = list(other.shape)
        for size, axis in zip(own.shape, self.axes, strict=True):
            if axis is not None:
                sizes[axis] = size  # The temporary's sizes are sure to be known at its allocation.
        path = ViewPath(other, sizes, symbols)
        path.rearrange(self.axes, own)
        path.reshape(temporary.layout.shape, temporary.shape)
        path.prefer_identity()
        return path

    @cached_property
    def retyping(self) -> Retyping:
        """What the temporary's new layout would do to the views of it."""
        if self.path.layout is None:
            return Retyping([], self.own.view.place)
        return retyping(self.temporary.view, self.path.layout)

    @cached_property
    def conflict(self) -> Refusal | None:
        return self._conflict(Overlap.MAYBE)

    @property
    def assumes_no_overlap(self) -> bool:
        """Whether it is legal only because callers do not make written arguments overlap."""
        levels = (level for _, level in self.context.overlaps.overlapping(self.home))
        return any(each.dependence is Overlap.ASSUMED_NOT for each in self.initializers) or (
            Overlap.ASSUMED_NOT in levels and bool(self._conflict(Overlap.ASSUMED_NOT))
        )

    def _conflict(self, at_least: Overlap) -> Refusal | None:
        overlaps, transfers = self.context.overlaps, self.context.transfers
        question = Question(
            overlaps.model,
            self.accesses,
            self.birth,
            self.home,
            self.other.subset,
            self.locate,
            [other for other, level in overlaps.overlapping(self.home) if level >= at_least],
            transfers if self.axes is None else {self.own.node: Transfer(self.other, self.own)},
            {each.node for each in self.initializers},
            self.axes is not None,
        )
        return find_conflict(question)


def is_whole_temporary(access: Access) -> bool:
    return access.subset == WHOLE and access.storage.is_temporary


def proposals_for(
    context: Context, first: Access, second: Access, **details: Any
) -> Iterator[Proposal]:
    """Proposals to move the temporary behind `first`, then that behind `second`, if any."""
    for own, other in ((first, second), (second, first)):
        if is_whole_temporary(own):
            yield Proposal.to_move(context, own, other, **details)
