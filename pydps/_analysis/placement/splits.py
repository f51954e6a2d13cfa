"""Finds the live ranges of a reused temporary that could be placed, if they stood alone."""

from bisect import bisect_right
from dataclasses import replace

from pydps._analysis.model.order import Node
from pydps._analysis.model.reasons import Reason
from pydps._analysis.model.storage import Storage, node_position
from pydps._analysis.placement.decide import Plan
from pydps._analysis.placement.legality import judge
from pydps._analysis.placement.proposal import Proposal, proposals_for
from pydps._analysis.queries.live_ranges import LiveRange, live_ranges_of


def splits_that_help(plan: Plan) -> dict[Node, LiveRange]:
    """For each kept copy that could go once a live range has its own allocation, that range."""
    known: dict[Storage, list[LiveRange]] = {}
    chosen: dict[Node, LiveRange] = {}
    for copy, refusal in plan.kept:
        if refusal.reason is Reason.PATTERN_OFF:
            continue
        for proposal in proposals_for(plan.context, copy.source, copy.target):
            if proposal.temporary not in known:
                known[proposal.temporary] = live_ranges_of(proposal.temporary)
            lives, position = known[proposal.temporary], copy.node.position
            number = bisect_right(lives, position, key=lambda life: life.birth.position) - 1
            if number < 0 or node_position(lives[number].accesses[-1]) < position:
                continue
            life = lives[number]
            if isinstance(
                judge(replace(proposal, accesses=life.accesses, birth=life.birth)), Proposal
            ):
                chosen[copy.node] = life
                break
    return chosen
