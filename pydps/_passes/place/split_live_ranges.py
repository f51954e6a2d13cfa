"""Gives a live range of a temporary an allocation of its own.

%t = memref.alloc()                %t1 = memref.alloc()
fill %t; use %t             =>     fill %t1; use %t1
fill %t; use %t                    %t2 = memref.alloc()
                                   fill %t2; use %t2
"""

from collections import Counter
from collections.abc import Sequence

from mlir import ir

from pydps._analysis.model.order import Node, Scope
from pydps._analysis.model.storage import View
from pydps._analysis.ops.annotations import INTRODUCED, SPLIT_FROM
from pydps._analysis.ops.effects import FREE
from pydps._analysis.ops.marks import ALLOCATIONS
from pydps._analysis.placement.splits import splits_that_help
from pydps._analysis.placement.workspace_plans import plannable
from pydps._analysis.queries.live_ranges import LiveRange, live_ranges_of
from pydps._mlir.building import Builder
from pydps._passes.edits.annotate import annotate, promise_free
from pydps._passes.edits.marker import Marker
from pydps._passes.run import Changed, Run


def split_for_placement(run: Run) -> Changed:
    """Split off the live ranges that could then be placed, so that a copy goes."""
    changed = []
    for plan in run.settled_plans:
        lives = {life.birth: life for life in splits_that_help(plan).values()}
        changed += [plan.context.model.function] if _split_all(list(lives.values())) else []
    return changed


def split_for_workspace(run: Run) -> bool:
    """Split all: a buffer that is overwritten whole need not keep its bytes in between."""
    temporaries = (
        each for model in run.program.models.values() for each in plannable(model, run.options)
    )
    return _split_all([each for storage in temporaries for each in live_ranges_of(storage)])


def _split_all(lives: Sequence[LiveRange]) -> bool:
    marker = Marker()
    taken = Counter(life.storage for life in lives for _ in life.accesses)
    for life in lives:
        _split(life, marker)
    for storage, count in taken.items():
        if count == sum(access.effect != FREE for access in storage.accesses):
            marker.drop_allocation(storage)
    marker.sweep()
    return bool(lives)


def _split(life: LiveRange, marker: Marker) -> None:
    root = life.storage.view
    original = root.value.owner.operation
    if original.name == "memref.alloca" and SPLIT_FROM not in original.attributes:
        # The original may go, so a placeholder keeps its spot. Clones inherit the link.
        link, spot = ir.Attribute.parse("distinct[0]<>"), Builder.before(original)
        annotate(spot.placeholder(ir.IndexType.get()), SPLIT_FROM, link)
        annotate(original, SPLIT_FROM, link)
    allocation = annotate(Builder.before(life.birth.op).clone(original), INTRODUCED)
    if life.storage.frees:
        promise_free(allocation.result)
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
            marker.recheck([op.operands[number]])
            op.operands[number] = view_at(access.view, access.node)
