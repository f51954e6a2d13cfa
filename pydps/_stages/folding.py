"""Keeps MLIR's greedy rewrites away from the ops that they would get wrong."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from mlir import ir

from pydps._mlir.ops import DYNAMIC, Builder, after, is_tensor, nested_ops

_FENCE = "pydps.fence"


@contextmanager
def fenced(module: ir.Operation, ops: Iterable[ir.Operation]) -> Iterator[None]:
    """Meanwhile no pattern can see what these ops take, or who made what they give."""
    is_fenced = False
    for op in ops:
        is_fenced = True
        outermost = op.parent.operation if op.parent.name == "vector.mask" else op
        for number, value in enumerate(op.operands):
            if isinstance(value.type, ir.ShapedType):
                op.operands[number] = _fence(Builder.before(outermost), value).result
        for result in outermost.results:
            fence = _fence(Builder(after(outermost), op.location), result)
            result.replace_all_uses_except(fence.result, fence)
    yield
    for fence in [op for op in nested_ops(module) if _FENCE in op.attributes] if is_fenced else ():
        fence.result.replace_all_uses_with(fence.operands[0])
        fence.erase()


def _fence(builder: Builder, value: ir.Value) -> ir.Operation:
    # With one operand it would fold away.
    fence = builder.placeholder(value.type, value, value)
    fence.attributes[_FENCE] = ir.UnitAttr.get()
    return fence


def is_masked_transfer(op: ir.Operation) -> bool:
    """MLIR's folder ignores the mask when it forwards a tensor through a read and a write."""
    if op.name not in ("vector.transfer_read", "vector.transfer_write"):
        return False
    has_mask = op.attributes["operandSegmentSizes"][3] or op.parent.name == "vector.mask"
    return bool(has_mask) and any(is_tensor(value.type) for value in op.operands)


def merges_dynamic_sizes(op: ir.Operation) -> bool:
    """Fusion would add the inverse of this reshape, which MLIR cannot lower."""
    if op.name != "tensor.collapse_shape":
        return False
    shape = op.operands[0].type.shape
    groups = ([shape[axis.value] for axis in group] for group in op.attributes["reassociation"])
    return any(sizes.count(DYNAMIC) > 1 for sizes in groups)
