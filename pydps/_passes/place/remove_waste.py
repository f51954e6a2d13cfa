"""Drops the writes that nothing reads, fills in place of a copy where it can, and skips relays."""

from mlir import ir

from pydps._analysis.model.call_graph import ops_outside_functions, symbols_named_by
from pydps._analysis.model.function_model import Transfer
from pydps._analysis.ops.annotations import MAY_BE_UNUSED
from pydps._analysis.ops.effects import WRITE
from pydps._analysis.placement.waste import Waste, find_waste
from pydps._mlir.building import Builder
from pydps._mlir.ops import nested_ops
from pydps._passes.edits.annotate import annotate
from pydps._passes.edits.marker import Marker
from pydps._passes.edits.outputs import without_output
from pydps._passes.run import Changed, Run


def remove_waste(run: Run) -> Changed:
    found = [
        (plan.context.model, waste) for plan in run.settled_plans if (waste := find_waste(plan))
    ]
    for model, waste in found:
        if run.journal.decisions:
            run.journal.decisions.record_waste(model, waste)
        run.journal.note_assumption(model.function, waste.assumption)
        _remove(waste, Marker())
    return [model.function for model, _ in found]


def _remove(waste: Waste, marker: Marker) -> None:
    for copy, fill in waste.refills:
        repeated = Builder.before(copy.node.op).clone(fill.target.node.op)
        repeated.operands[1], repeated.location = copy.target.view.value, copy.node.op.location
    for copy in waste.splats:
        _fill_with_splat(copy)
    for copy in waste.gone_copies:
        marker.mark_dead(copy.node.op)
    for first, second in waste.relays:
        marker.recheck([second.source.view.value])
        second.node.op.operands[0] = first.source.view.value
    for output in waste.unread_outputs:
        assert output.operand is not None
        without_output(*output.operand)
        marker.mark_dead(output.node.op)
    for storage in waste.unread_temporaries:
        for access in storage.accesses:
            if access.effect & WRITE:
                marker.mark_dead(access.node.op)
    for storage in waste.unread_temporaries:
        marker.drop_allocation(storage)
    marker.sweep()


def _fill_with_splat(copy: Transfer) -> None:
    builder, constant = Builder.before(copy.node.op), copy.source.storage.key
    assert isinstance(constant, ir.Operation)
    element = annotate(constant, MAY_BE_UNUSED).attributes["initial_value"].get_splat_value()
    builder.fill(
        builder.value("arith.constant", [], element.type, value=element), copy.target.view.value
    )


def drop_unused_constants(run: Run) -> bool:
    """Erase the private constants that fills have taken the place of."""
    constants = [op for op in ops_outside_functions(run.module) if MAY_BE_UNUSED in op.attributes]
    ops = nested_ops(run.module) if constants else []
    named = {
        name
        for op in ops
        if not op.name.startswith(("arith.", "linalg."))
        for name in symbols_named_by(op)
    }
    for op in constants:
        del op.attributes[MAY_BE_UNUSED]
        is_private = getattr(op.attributes.get("sym_visibility"), "value", None) == "private"
        if is_private and op.attributes["sym_name"].value not in named:
            op.erase()
    return bool(constants)
