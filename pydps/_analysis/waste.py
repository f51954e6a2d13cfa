"""Finds traffic that needs no placement to go: unread writes, and copies of a fill."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass, field

from pydps._analysis.decide import Plan
from pydps._analysis.model import (
    CERTAIN,
    FREE,
    KILL,
    READ,
    WRITE,
    Access,
    Fill,
    Kind,
    Storage,
    Transfer,
    position_of,
)
from pydps._analysis.order import lifted
from pydps._analysis.reasons import Reason
from pydps._analysis.regions import are_disjoint, covers
from pydps._options import COPY_REMOVAL

_MAX_LOOKAHEAD = 64


@dataclass
class Waste:
    unread_temporaries: list[Storage] = field(default_factory=list)
    unread_copies: list[Transfer] = field(default_factory=list)
    refills: list[tuple[Transfer, Fill]] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.unread_temporaries or self.unread_copies or self.refills)


def find_waste(plan: Plan) -> Waste:
    """For a plan without placements."""
    waste = Waste()
    if COPY_REMOVAL not in plan.setting.options.patterns:
        return waste
    waste.unread_temporaries = [s for s in plan.setting.model.temporaries() if _is_unread(plan, s)]
    unread = set(waste.unread_temporaries)
    writes: dict[Storage, list[Access]] = {}
    for copy, refusal in plan.kept:
        source = copy.source.storage
        if copy.target.storage in unread:
            continue
        if _is_overwritten_unread(plan, copy.target):
            waste.unread_copies.append(copy)
        elif refusal.reason not in (Reason.MEMORY_SPACE, Reason.UNSUPPORTED_TYPE):
            if source not in writes:
                writes[source] = [access for access in source.accesses if access.effect & WRITE]
            if fill := _fill_behind(plan, copy, writes[source]):
                waste.refills.append((copy, fill))
    return waste


def _is_unread(plan: Plan, storage: Storage) -> bool:
    """Nothing reads it, and whatever writes it does nothing else."""
    if storage.pin or any(access.effect & READ for access in storage.accesses):
        return False
    return not storage.aliases and all(
        access.effect in (FREE, KILL)
        or any(
            view.place is access.node and view.inputs is not None for view in access.view.children
        )
        or access.node in plan.setting.transfers
        or access.node.op.name in ("linalg.fill", "memref.store")
        for access in storage.accesses
    )


def _is_overwritten_unread(plan: Plan, write: Access) -> bool:
    storage, node = write.storage, write.node
    if storage.kind is Kind.ALIAS:
        return False
    start = bisect_left(storage.accesses, node.position, key=position_of)
    following = storage.accesses[start : start + _MAX_LOOKAHEAD]
    overwritten_at = None
    for access in following:
        if overwritten_at is not None and access.node.position > overwritten_at:
            break
        if access.node is node or (access.effect == FREE and storage.is_temporary):
            continue
        if not node.scope.contains(access.node):
            return False
        if access.effect & READ and not are_disjoint(access.region, write.region):
            return False
        is_certain = access.effect & (CERTAIN | KILL) and access.is_exact
        if is_certain and access.node.scope is node.scope and covers(access.region, write.region):
            overwritten_at, end = access.node.position, access.node.end
    else:
        if len(following) == _MAX_LOOKAHEAD:
            return False
    if overwritten_at is None:
        is_private = storage.is_temporary and not storage.pin
        return is_private and storage.birth is not None and storage.birth.scope is node.scope
    return plan.rules_out(plan.setting.overlaps.touched(storage, READ, node.position, end), node)


def _fill_behind(plan: Plan, copy: Transfer, writes: list[Access]) -> Fill | None:
    """The fill that wrote all that `copy` reads, on every path."""
    source, node = copy.source, copy.node
    following = bisect_left(writes, node.position, key=position_of)
    fill = plan.setting.model.fills.get(writes[following - 1].node.address) if following else None
    if fill is None or fill.target is not writes[following - 1] or not copy.target.view.layout:
        return None
    filled = fill.target.node
    holder = lifted(node, filled.scope.depth)
    if holder.scope is not filled.scope or not covers(fill.target.region, source.region):
        return None
    # In a loop, a write after the copy comes before its next run.
    if following < len(writes) and writes[following].node.position <= holder.end:
        return None
    touched = plan.setting.overlaps.touched(source.storage, WRITE, filled.position, holder.end)
    return fill if source.storage.kind is not Kind.ALIAS and plan.rules_out(touched, node) else None
