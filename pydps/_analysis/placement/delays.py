"""Finds fills and broadcasts that make a buffer live long before anything needs it."""

from collections.abc import Iterator
from typing import NamedTuple

from pydps._analysis.model.order import Node, lifted
from pydps._analysis.model.storage import Access, Storage
from pydps._analysis.model.summaries import Overlap
from pydps._analysis.ops.effects import FREE
from pydps._analysis.queries.dependence import chance_of_dependence
from pydps._analysis.queries.lifetimes import estimated_bytes
from pydps._analysis.queries.overlap import Overlaps


class Delay(NamedTuple):
    """The op at `node` can wait until just before `until`."""

    node: Node
    until: Node
    # The local buffer that it reads, and that must then live longer.
    source: Storage | None


def find_delays(overlaps: Overlaps, temporaries: list[Storage]) -> Iterator[Delay]:
    model = overlaps.model
    movers = {transfer.node: transfer for transfer in (*model.copies, *model.rearrangements)}
    for storage in temporaries:
        accesses = [access for access in storage.accesses if access.effect != FREE]
        if len(accesses) < 2:
            continue
        node = accesses[0].node
        until = lifted(accesses[1].node, node.scope.depth)
        if until.scope is not node.scope or until.work_before <= node.work_before + 2:
            continue
        if node.address in model.fills:
            yield Delay(node, until, None)
        elif (mover := movers.get(node)) and mover.target.storage is storage:
            source = mover.source.storage
            if _stays_the_same(overlaps, mover.source, until) and _is_cheaper(source, storage):
                yield Delay(node, until, source if source.is_local else None)


def _stays_the_same(overlaps: Overlaps, read: Access, until: Node) -> bool:
    """Whether `read` gives the same at `until`. A local buffer's frees will move anyway."""
    source = read.storage
    if source.is_local and (source.why_fixed or source.hand_overs):
        return False
    frees = {free.node for free in source.frees if source.is_local}
    return chance_of_dependence(overlaps, [read], [], until, frees) is Overlap.NEVER


def _is_cheaper(source: Storage, target: Storage) -> bool:
    return not source.is_local or estimated_bytes(source.view) < estimated_bytes(target.view)
