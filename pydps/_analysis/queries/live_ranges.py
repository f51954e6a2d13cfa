"""Splits a temporary that is used again and again into its separate live ranges.

A live range starts where an op overwrites all of the buffer, and no value passes from one to
another. Each can therefore have its own allocation, even inside a loop, and so its own home.
"""

from itertools import groupby
from typing import NamedTuple

from pydps._analysis.model.order import Node, lifted
from pydps._analysis.model.storage import Access, Storage, replaces_contents
from pydps._analysis.ops.effects import FREE, KILL
from pydps._nesting import Nested, unnested


class LiveRange(NamedTuple):
    storage: Storage
    birth: Node
    accesses: list[Access]


def live_ranges_of(storage: Storage) -> list[LiveRange]:
    """The live ranges that begin with an overwrite. Empty if there is nothing to split."""
    accesses = [access for access in storage.accesses if access.effect != FREE]
    # Each access must be an operand that can be pointed at a rebuilt view.
    is_plain = all(access.effect == KILL or access.operand for access in accesses) and all(
        view.inputs is not None for view in storage.view.descendants()
    )
    if storage.why_fixed or storage.aliases or storage.hand_overs or not (accesses and is_plain):
        return []
    depth = storage.view.place.scope.depth
    lives, rest = unnested(_split(storage, accesses, depth, is_outermost=True))
    is_one_life = len(lives) == 1 and not rest and lives[0].birth is storage.birth
    return [] if is_one_life else lives


def _split(
    storage: Storage, accesses: list[Access], depth: int, *, is_outermost: bool = False
) -> Nested[tuple[list[LiveRange], list[Access]]]:
    """The live ranges among accesses in one construct, and the accesses that belong to none."""
    by_scope = [list(g) for _, g in groupby(accesses, key=lambda a: lifted(a.node, depth).scope)]
    parts = []
    for part in by_scope:
        parts.append((yield _split_scope(storage, part, depth)))
    # What an access without a life of its own reads may come from any life that can run before.
    is_straight = is_outermost and len(parts) == 1
    if any(rest for _, rest in parts) and not is_straight:
        return [], accesses
    return [life for lives, _ in parts for life in lives], parts[0][1]


def _split_scope(
    storage: Storage, accesses: list[Access], depth: int
) -> Nested[tuple[list[LiveRange], list[Access]]]:
    lives: list[LiveRange] = []
    leading: list[list[Access]] = []
    for node, group in groupby(accesses, key=lambda access: lifted(access.node, depth)):
        of_node = list(group)
        if replaces_contents([access for access in of_node if access.node is node]):
            lives.append(LiveRange(storage, node, of_node))
        elif lives:
            lives[-1].accesses.extend(of_node)
        else:
            leading.append(of_node)
    inner: list[tuple[list[LiveRange], list[Access]]] = []
    for part in leading:
        is_nested = part[0].node.scope.depth > depth
        inner.append((yield _split(storage, part, depth + 1)) if is_nested else ([], part))
    if any(rest for _, rest in inner):
        return lives, [access for group in leading for access in group]
    return [life for nested, _ in inner for life in nested] + lives, []
