"""Splits a temporary that is used again and again into its separate lives.

A life starts where an op overwrites all of the buffer, and no value passes from one life to
another. Each can therefore have its own allocation, even inside a loop, and so its own home.
"""

from __future__ import annotations

from bisect import bisect_right
from itertools import groupby
from typing import NamedTuple

from pydps._analysis.decide import Plan, proposals_for
from pydps._analysis.legality import refusal_of
from pydps._analysis.model import CERTAIN, FREE, KILL, READ, Access, Storage, position_of
from pydps._analysis.order import Node, lifted
from pydps._analysis.reasons import Reason
from pydps._analysis.regions import WHOLE
from pydps._nesting import Nested, unnested


class Life(NamedTuple):
    storage: Storage
    birth: Node
    accesses: list[Access]


def lives_of(storage: Storage) -> list[Life]:
    """The lives that begin with an overwrite, if there is any splitting to do."""
    accesses = [access for access in storage.accesses if access.effect != FREE]
    # Each access must be an operand that can be pointed at a rebuilt view.
    is_plain = all(access.effect == KILL or access.operand for access in accesses) and all(
        view.inputs is not None for view in storage.view.descendants()
    )
    if storage.pin or storage.aliases or storage.hand_overs or not (accesses and is_plain):
        return []
    depth = storage.view.place.scope.depth
    lives, rest = unnested(_split(storage, accesses, depth, is_outermost=True))
    is_one_life = len(lives) == 1 and not rest and lives[0].birth is storage.birth
    return [] if is_one_life else lives


def _split(
    storage: Storage, accesses: list[Access], depth: int, *, is_outermost: bool = False
) -> Nested[tuple[list[Life], list[Access]]]:
    """The lives among the accesses in one construct's scopes, and the accesses that need more."""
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
) -> Nested[tuple[list[Life], list[Access]]]:
    lives: list[Life] = []
    leading: list[list[Access]] = []
    for node, group in groupby(accesses, key=lambda access: lifted(access.node, depth)):
        of_node = list(group)
        if _starts_life(node, of_node):
            lives.append(Life(storage, node, of_node))
        elif lives:
            lives[-1].accesses.extend(of_node)
        else:
            leading.append(of_node)
    inner: list[tuple[list[Life], list[Access]]] = []
    for part in leading:
        is_nested = part[0].node.scope.depth > depth
        inner.append((yield _split(storage, part, depth + 1)) if is_nested else ([], part))
    if any(rest for _, rest in inner):
        return lives, [access for group in leading for access in group]
    return [life for nested, _ in inner for life in nested] + lives, []


def _starts_life(node: Node, accesses: list[Access]) -> bool:
    own = [access for access in accesses if access.node is node]
    return not any(access.effect & READ for access in own) and any(
        access.effect & (CERTAIN | KILL) and access.is_exact and access.region == WHOLE
        for access in own
    )


def lives_with_a_home(plan: Plan) -> list[Life]:
    """The lives that could be placed, so that a copy goes, if they had their own allocation."""
    known: dict[Storage, list[Life]] = {}
    chosen: dict[Node, Life] = {}
    for copy, refusal in plan.kept:
        if refusal.reason is Reason.PATTERN_OFF:
            continue
        for proposal in proposals_for(plan.setting, copy.source, copy.target):
            if proposal.temporary not in known:
                known[proposal.temporary] = lives_of(proposal.temporary)
            lives, position = known[proposal.temporary], copy.node.position
            number = bisect_right(lives, position, key=lambda life: life.birth.position) - 1
            if number < 0 or position_of(lives[number].accesses[-1]) < position:
                continue
            life = lives[number]
            proposal.accesses, proposal.birth = life.accesses, life.birth
            if refusal_of(proposal) is None:
                chosen.setdefault(life.birth, life)
                break
    return list(chosen.values())
