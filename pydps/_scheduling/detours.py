"""Finds where one moving tile of a tensor can be cut from a wider one, as in a residual block."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from pydps._graphs import post_order
from pydps._scheduling.graph import Node
from pydps._scheduling.groups import Detour, Tile
from pydps._scheduling.kinds import Pad, Structured
from pydps._scheduling.windows import holds, volume


class Pair(NamedTuple):
    narrow: Tile
    wide: Tile
    detour: Detour


def detour_among(tiles: Sequence[Tile], root: Tile, instances: Mapping[Node, int]) -> Pair | None:
    """`tiles` are all of one tensor. `instances` counts the tiles that each member computes."""
    narrow, wide, *others = sorted(tiles, key=lambda tile: volume(tile.window))
    readers = narrow.users[0].node, wide.users[0].node
    # The tiles of a pad lose its tag, so a pattern takes any pad for any other.
    ours, theirs = (
        {Pad if isinstance(user.node, Pad) else user.node for user in tile.users}
        for tile in (narrow, wide)
    )
    is_told_apart = ours.isdisjoint(theirs) and all(
        isinstance(each, Structured | Pad) and instances[each] == 1 for each in readers
    )
    if others or not is_told_apart or not holds(wide.window, narrow.window):
        return None
    order = post_order([root], attrgetter("operands"))
    is_wide_first = order.index(wide) < order.index(narrow)
    if not is_wide_first and min(map(order.index, narrow.users)) < order.index(wide):
        return None
    return Pair(narrow, wide, Detour(*readers, is_wide_first))
