"""Protects the ops that stay on tensors from what One-Shot Bufferize does around them.

Once such an op is lowered, its result may be the very buffer of an operand.
"""

from __future__ import annotations

from collections.abc import Iterable

from mlir import ir

from pydps._analysis.functions import Function
from pydps._mlir.ops import Builder, block_of, defining_op, is_tensor, terminator_of
from pydps._stages.one_shot_faults import tensor_copy
from pydps._stages.survey import is_bufferizable
from pydps._stages.tensors.links import viewed


def protect_operands(function: Function, ops: Iterable[ir.Operation]) -> list[ir.Operation]:
    """Returns the ops to erase after bufferization."""
    pretended_reads = []
    for op in ops:
        if op.name in ("scf.yield", "scf.condition"):
            _yield_copies(function, op)
        elif _stays_on_tensors(function, op):
            # A late read keeps One-Shot from overwriting the operand while the result is in use.
            for operand in (value for value in op.operands if is_tensor(value.type)):
                source = viewed(operand)
                for value, block in ((operand, op.block), (source, block_of(source))):
                    builder = Builder.before(terminator_of(block))
                    pretended_reads.append(builder.placeholder(ir.IndexType.get(), value))
    return pretended_reads


def _stays_on_tensors(function: Function, op: ir.Operation) -> bool:
    if op.name == "func.call":
        callee = function.callee_of(op)
        if callee and not callee.has_fixed_signature:
            return False
    elif is_bufferizable(op):
        return False
    return any(is_tensor(result.type) for result in op.results)


def _yield_copies(function: Function, end: ir.Operation) -> None:
    """The buffers behind such a result could otherwise never be freed."""
    for number, value in enumerate(end.operands):
        maker = defining_op(viewed(value)) if isinstance(value.type, ir.RankedTensorType) else None
        if maker is None or maker.block != end.block or not _stays_on_tensors(function, maker):
            continue
        if any(is_tensor(operand.type) for operand in maker.operands):
            end.operands[number] = tensor_copy(Builder.before(end), value)
