"""Writes the annotations that `_analysis/ops/annotations.py` describes."""

from collections.abc import Iterable

from mlir import ir

from pydps._analysis.ops.annotations import MAKERS_OF_BUFFERS, NEEDS_FREE, OWNER, REFERENCE
from pydps._mlir.building import Builder, after_definition
from pydps._mlir.joins import Join
from pydps._mlir.ops import defining_op, result_number, uses_of


def annotate(op: ir.Operation, name: str, value: ir.Attribute | None = None) -> ir.Operation:
    op.attributes[name] = ir.UnitAttr.get() if value is None else value
    return op


def annotate_value(builder: Builder, name: str, value: ir.Value, *others: ir.Value) -> None:
    """Annotate `value` through a placeholder, which keeps naming it when its op is rebuilt."""
    annotate(builder.placeholder(value.type, value, *others), name)


def annotate_join(join: Join, name: str) -> None:
    receiver = join.receivers[0]
    annotate_value(Builder(after_definition(receiver), receiver.location), name, receiver)


def drop_join_annotations(joins: Iterable[Join]) -> None:
    users = [use[0] for join in joins for value in join.receivers for use in uses_of(value)]
    for user in [op for op in users if REFERENCE in op.attributes or OWNER in op.attributes]:
        user.erase()


def promise_free(buffer: ir.Value) -> None:
    """Have the pass "plan frees" free `buffer`, even if its address is captured."""
    op = defining_op(buffer)
    # Any other buffer is a view, or that of a join, which frees it anyway if it owns it.
    if op is not None and op.name in MAKERS_OF_BUFFERS:
        numbers = {*(op.attributes.get(NEEDS_FREE) or ()), result_number(buffer)}
        annotate(op, NEEDS_FREE, ir.DenseI64ArrayAttr.get(sorted(numbers)))
