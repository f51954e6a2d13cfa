"""Finds traffic that needs no placement to go: unread writes, and copies of a fill."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass, field

from mlir import ir

from pydps._analysis.decide import Plan
from pydps._analysis.effects import only_computes
from pydps._analysis.ledger import Ledger
from pydps._analysis.model import (
    FREE,
    KILL,
    READ,
    WRITE,
    Access,
    Fill,
    Kind,
    Model,
    Storage,
    Transfer,
    position_of,
)
from pydps._analysis.order import lifted
from pydps._analysis.reasons import Reason
from pydps._analysis.regions import covers
from pydps._mlir.ops import nested_ops, terminator_of
from pydps._options import COPY_REMOVAL


@dataclass
class Waste:
    unread_temporaries: list[Storage] = field(default_factory=list)
    unread_copies: list[Transfer] = field(default_factory=list)
    refills: list[tuple[Transfer, Fill]] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.unread_temporaries or self.unread_copies or self.refills)


def find_waste(plan: Plan, ledger: Ledger) -> Waste:
    """For a plan without placements."""
    waste = Waste()
    if COPY_REMOVAL in plan.setting.options.patterns:
        temporaries = plan.setting.model.temporaries()
        waste.unread_temporaries = [s for s in temporaries if _is_unread(plan, s, ledger)]
    unread = set(waste.unread_temporaries)
    writes: dict[Storage, list[Access]] = {}
    for copy, refusal in plan.kept:
        source = copy.source.storage
        is_wanted = COPY_REMOVAL in plan.setting.options.patterns
        if copy.target.storage in unread or not (
            is_wanted or copy.node.address in ledger.fresh_copies
        ):
            continue
        if source not in writes:
            writes[source] = [access for access in source.accesses if access.effect & WRITE]
        is_undefined = source.is_temporary and not (source.pin or writes[source])
        if is_undefined or plan.is_unread(copy):
            waste.unread_copies.append(copy)
        elif refusal.reason not in (Reason.MEMORY_SPACE, Reason.UNSUPPORTED_TYPE):
            fill = _fill_behind(plan, copy, writes[source])
            waste.refills += [(copy, fill)] if fill else []
    return waste


def _is_unread(plan: Plan, storage: Storage, ledger: Ledger) -> bool:
    """Its contents reach nothing else, and whatever writes it does nothing else."""
    if storage.pin or storage.aliases:
        return False
    is_tensor = (
        plan.setting.model.function.was_bufferized and storage.view.value in ledger.owed_frees
    )
    return all(
        access.effect in (FREE, KILL)
        or _only_writes(plan, access)
        or (is_tensor and _only_computes_into(access.node.op, storage, plan.setting.model))
        for access in storage.accesses
    )


def _only_writes(plan: Plan, access: Access) -> bool:
    node = access.node
    makes_view = any(v.place is node and v.inputs is not None for v in access.view.children)
    is_traffic = node in plan.setting.transfers or node.op.name in ("linalg.fill", "memref.store")
    return not access.effect & READ and (makes_view or is_traffic)


def _only_computes_into(op: ir.Operation, storage: Storage, model: Model) -> bool:
    """Whether it is a tensor op that had no effect but its result, which lies in `storage`."""
    if not (op.name.startswith("linalg.") and len(op.regions)) or len(op.results):
        return False
    inner = nested_ops(op)[1:]
    has_one_output = len(terminator_of(op.regions[0].blocks[0]).operands) == 1
    is_into = has_one_output and model.views[op.operands[-1]].storage.root() is storage
    return is_into and all(map(only_computes, inner))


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
