"""Finds fills and broadcasts that make a buffer live long before anything needs it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from pydps._analysis.decide import Plan
from pydps._analysis.lifetimes import estimated_bytes
from pydps._analysis.model import FREE, WRITE, Kind, Storage, between
from pydps._analysis.order import Node, lifted


class Delay(NamedTuple):
    """The op at `node` can wait until just before `until`."""

    node: Node
    until: Node
    # The local buffer that it reads, and that must then live longer.
    source: Storage | None


def find_delays(plan: Plan, temporaries: list[Storage]) -> Iterator[Delay]:
    model = plan.setting.model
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
            if _stays_the_same(plan, source, node, until) and _is_cheaper(source, storage):
                yield Delay(node, until, source if source.is_local else None)


def _stays_the_same(plan: Plan, source: Storage, node: Node, until: Node) -> bool:
    if source.kind is Kind.ALIAS or (source.is_local and (source.pin or source.hand_overs)):
        return False
    clashing = WRITE if source.is_local else WRITE | FREE
    passed = between(source.accesses, node.position, until.position)
    return not any(access.effect & clashing for access in passed) and (
        not plan.setting.overlaps.touched(source, WRITE | FREE, node.position, until.position)
    )


def _is_cheaper(source: Storage, target: Storage) -> bool:
    return not source.is_local or estimated_bytes(source.view) < estimated_bytes(target.view)
