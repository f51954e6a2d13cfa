"""The question that every rewrite asks: may this temporary live in that view?"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from pydps._analysis.functions import Overlap
from pydps._analysis.interference import Question, find_conflict
from pydps._analysis.model import (
    Access,
    Model,
    Storage,
    Transfer,
    View,
)
from pydps._analysis.motion import Motion
from pydps._analysis.order import Node
from pydps._analysis.overlap import Overlaps
from pydps._analysis.reasons import Refusal
from pydps._analysis.regions import WHOLE, Region, nested, squeezed
from pydps._analysis.routes import Route
from pydps._mlir.layouts import Layout
from pydps._options import Options


@dataclass
class Setting:
    """What all proposals for one function share."""

    model: Model
    options: Options
    overlaps: Overlaps
    motion: Motion
    # The ops that move data unchanged, by node.
    transfers: dict[Node, Transfer]


@dataclass
class Proposal:
    """One op has `own` and `other`: let the temporary behind `own` move so that they coincide."""

    setting: Setting
    own: Access
    other: Access
    temporary: Storage
    accesses: list[Access]
    birth: Node
    # If the op is a transpose or broadcast that is to become a view.
    axes: tuple[int | None, ...] | None = None
    # The home is the very tensor that the program updates, so its layout comes as no surprise.
    is_authors_choice: bool = False

    # What the conditions find out on the way.
    route: Route = field(init=False)
    retyped: list[tuple[View, Layout]] = field(default_factory=list)
    initializers: list[list[Access]] = field(default_factory=list)
    assumes_no_overlap: bool = False

    @property
    def home(self) -> Storage:
        return self.other.storage

    @property
    def repeats_elements(self) -> bool:
        """The temporary is a broadcast's result, so many of its elements would be one."""
        pairs = zip(self.axes or (), self.own.view.shape, strict=False)
        return any(axis is None and size != 1 for axis, size in pairs)

    def locate(self, region: Region) -> Region:
        """Where a region of the temporary would lie in the home."""
        if self.axes is not None or not region:
            return self.other.region
        own, other = squeezed(self.own.view.shape), squeezed(self.other.view.shape)
        if region[0].frame == own and len(own) == len(other):
            region = (region[0]._replace(frame=other), *region[1:])  # Other names, same sizes.
        return nested(self.other.region, region)

    def conflict(self, at_least: Overlap) -> Refusal | None:
        setting = self.setting
        rivals = [s for s, level in setting.overlaps.all_rivals(self.home) if level >= at_least]
        transfers: Mapping[Node, Transfer] = setting.transfers
        if self.axes is not None:
            transfers = {self.own.node: Transfer(self.other, self.own)}
        hoisted = {accesses[0].node for accesses in self.initializers}
        return find_conflict(
            Question(
                setting.model,
                self.accesses,
                self.birth,
                self.home,
                self.other.region,
                self.locate,
                rivals,
                transfers,
                hoisted,
                self.axes is not None,
            )
        )


def is_whole_temporary(access: Access) -> bool:
    return access.region == WHOLE and access.storage.is_temporary
