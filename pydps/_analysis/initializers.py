"""Whether the op that initializes a home can run before the producer of its temporary."""

from __future__ import annotations

from pydps._analysis.functions import Overlap
from pydps._analysis.model import (
    FREE,
    READ,
    WRITE,
    Access,
    Kind,
    between,
)
from pydps._analysis.order import Node
from pydps._analysis.proposal import Proposal
from pydps._analysis.regions import are_disjoint
from pydps._analysis.speculation import is_in_bounds

_MIN_ROOM = 1e-6


def movable_initializer(proposal: Proposal, node: Node) -> list[Access] | None:
    """The accesses of a fill or copy into the home, if it can run before the temporary's birth."""
    setting, birth = proposal.setting, proposal.birth
    fill, copy = setting.model.fills.get(node.address), setting.transfers.get(node)
    accesses = [fill.target] if fill else [copy.target, copy.source] if copy else []
    if not accesses or node.scope is not birth.scope or birth.room < _MIN_ROOM:
        return None
    if node.position <= birth.position or setting.motion.input_obstacle(
        [fill.value] if fill else [], node, birth
    ):
        return None
    if setting.model.stop_between(birth.position, node.position) and not _cannot_fail(accesses):
        return None
    earlier = {moved[0].node for moved in proposal.initializers}
    for access in accesses:
        storage = access.storage
        clashing = READ | WRITE | FREE if access.effect & WRITE else WRITE | FREE
        if storage is proposal.temporary or setting.motion.obstacle(access.view, birth):
            return None
        touched = setting.overlaps.touched(storage, clashing, birth.position, node.position)
        if storage.kind is Kind.ALIAS or touched is Overlap.MAYBE or setting.model.repeats(storage):
            return None
        proposal.assumes_no_overlap |= touched is Overlap.ASSUMED_NOT
        for passed in between(storage.accesses, birth.position, node.position):
            is_passed = passed.node is not node and passed.node not in earlier
            if (
                is_passed
                and passed.effect & clashing
                and not are_disjoint(passed.region, access.region)
            ):
                return None
    return None if copy and copy.source.storage is proposal.home else accesses


def _cannot_fail(accesses: list[Access]) -> bool:
    """Whether the op is right even where an assertion before it would not have held."""
    has_one_shape = len({access.view.shape for access in accesses}) == 1
    return has_one_shape and all(is_in_bounds(access.region) for access in accesses)
