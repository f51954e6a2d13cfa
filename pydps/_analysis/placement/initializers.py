"""Makes room for a temporary by initializing its home earlier.

    %t = producer                     fill %home
    fill %home                 =>     %t = producer
    copy %t, part of %home            copy %t, part of %home

On the left, the fill would overwrite `%t` if that lived in the home. A pad has this form.
"""

from dataclasses import replace

from pydps._analysis.model.order import Node
from pydps._analysis.model.reasons import Reason
from pydps._analysis.model.summaries import Overlap
from pydps._analysis.placement.proposal import Initializer, Proposal
from pydps._analysis.queries.dependence import chance_of_dependence

_MAX_INITIALIZERS = 4
# Each op that moves before a node halves the room that positions have there.
_MIN_ROOM = 1e-6


def with_initializers_first(proposal: Proposal) -> Proposal:
    """The proposal with the fills and copies moved up that end its conflict, if some do."""
    amended = proposal
    while (conflict := amended.conflict) and conflict.reason is Reason.OVERWRITTEN:
        initializer = _movable(amended, conflict.blocker) if conflict.blocker else None
        if initializer is None or len(amended.initializers) == _MAX_INITIALIZERS:
            return proposal
        amended = replace(amended, initializers=(*amended.initializers, initializer))
    return proposal if amended.conflict else amended


def _movable(proposal: Proposal, node: Node) -> Initializer | None:
    """The op at `node`, if it is a fill or a copy that can run before the temporary's birth."""
    context, birth = proposal.context, proposal.birth
    fill, copy = context.model.fills.get(node.address), context.transfers.get(node)
    accesses = [fill.target] if fill else [copy.target, copy.source] if copy else []
    if not accesses or node.position <= birth.position or birth.room < _MIN_ROOM:
        return None
    if (copy and copy.source.storage is proposal.home) or any(
        access.storage is proposal.temporary or context.model.repeats(access.storage)
        for access in accesses
    ):
        return None
    scalars, earlier = [fill.value] if fill else [], {each.node for each in proposal.initializers}
    chance = chance_of_dependence(context.overlaps, accesses, scalars, birth, earlier)
    return None if chance is Overlap.MAYBE else Initializer(node, accesses, scalars, chance)
