"""Gives a life of a temporary an allocation of its own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from mlir import ir

from pydps._analysis.lives import Life
from pydps._analysis.model import FREE, View
from pydps._analysis.order import Node, Scope
from pydps._mlir.ops import Builder, address_of
from pydps._stages.marks import ALLOCATIONS, Marks
from pydps._stages.place import drop_allocation


def split_lives(lives: Sequence[Life], marks: Marks) -> None:
    taken = Counter(life.storage for life in lives for _ in life.accesses)
    for life in lives:
        _split(life, marks)
    for storage, count in taken.items():
        if count == sum(access.effect != FREE for access in storage.accesses):
            drop_allocation(storage, marks)
    marks.sweep()


def _split(life: Life, marks: Marks) -> None:
    root, ledger = life.storage.view, marks.ledger
    allocation = Builder.before(life.birth.op).clone(root.value.owner.operation)
    ledger.introduced.add(address_of(allocation))
    if allocation.name == "memref.alloca":
        origin = ledger.split_allocas.get(root.value, root.place.scope.block)
        ledger.split_allocas[allocation.result] = origin
    if life.storage.frees or root.value in ledger.owed_frees:
        ledger.owed_frees.add(allocation.result)
    rebuilt: dict[tuple[View, Scope], ir.Value] = {}

    def view_at(view: View, node: Node) -> ir.Value:
        """`view` of the new allocation. The first use in a scope comes before the others."""
        missing = []
        while view.parent and (view, node.scope) not in rebuilt:
            missing.append(view)
            view = view.parent
        value = rebuilt[view, node.scope] if view.parent else allocation.result
        for step in reversed(missing):
            op = step.value.owner.operation
            if op.name not in ALLOCATIONS:
                op = Builder.before(node.op).clone(op)
                op.operands[0], value = value, op.result
            rebuilt[step, node.scope] = value
        return value

    for access in life.accesses:
        if access.operand:
            op, number = access.operand
            marks.suspect([op.operands[number]])
            op.operands[number] = view_at(access.view, access.node)
