"""What the search finds."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pydps._scheduling.graph import Node
from pydps._scheduling.groups import Group


class Stage(NamedTuple):
    """A tensor that gets a buffer, and how it is made: by its op as that is, or by a group."""

    node: Node
    # The buffers outside any loop, and the bytes of workspace that they take.
    live: Collection[Node]
    outer_bytes: int
    # What is left of donated arguments, for tiles.
    spare_bytes: int = 0
    group: Group | None = None
    # The schedule of the group's body, if that has groups too.
    inner: Schedule | None = None
    # Parts of a concat that are not computed in it.
    copied_parts: tuple[Node, ...] = ()

    @property
    def bytes(self) -> int:
        tiles = self.inner.peak if self.inner else self.group.footprint if self.group else 0
        return self.outer_bytes + max(tiles - self.spare_bytes, 0)


@dataclass(frozen=True)
class Schedule:
    stages: tuple[Stage, ...]
    # Scalar ops beyond those of the program as it was.
    extra_work: float = 0
    # That, and the overhead of its loops.
    cost: float = 0

    @cached_property
    def peak(self) -> int:
        return max((stage.bytes for stage in self.stages), default=0)

    @property
    def grouped(self) -> list[Stage]:
        return [stage for stage in self.stages if stage.group]
