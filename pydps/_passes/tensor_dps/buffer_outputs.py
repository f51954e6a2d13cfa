"""Results that a function stores in a memref argument with `materialize_in_destination`."""

from mlir import ir

from pydps._analysis.ops.tensor_values import TO_TENSOR, data_uses
from pydps._mlir.building import Builder
from pydps._mlir.ops import nested_ops
from pydps._passes.tensor_dps.placer import Operand, Placer

_TOUCH_NO_MEMORY = ("memref.dim", "bufferization.to_tensor")


def compute_in_buffer(materialize: ir.Operation, placer: Placer) -> None:
    """Start the chain from the buffer itself, if nothing can see it being written earlier.

    1. `restrict` promises that no other tensor is backed by the buffer.
    2. The buffer is an argument that is used for nothing else.
    3. From the start of the chain on, no op can reach memory through another name.
    """
    value, buffer = materialize.operands
    if len(materialize.results) or "restrict" not in materialize.attributes:
        return
    if buffer.owner != materialize.block or materialize.parent.name != "func.func":
        return
    if len(data_uses(buffer)) > 1 or len(data_uses(value)) > 1:
        return
    if not isinstance(buffer.type, ir.MemRefType) or buffer.type.shape != value.type.shape:
        return
    earlier = [op.operation for op in materialize.block.operations]
    earlier = earlier[: earlier.index(materialize)]
    barrier = next((op for op in reversed(earlier) if _may_touch_memory(op)), None)

    def wrap(before: ir.Operation) -> ir.Value | None:
        if barrier is not None and not barrier.is_before_in_block(before):
            return None
        # The promise moves to the new op, since it holds for one op only.
        del materialize.attributes["restrict"]
        flags = {"restrict": ir.UnitAttr.get(), "writable": ir.UnitAttr.get()}
        return Builder.before(before).value(TO_TENSOR, [buffer], value.type, **flags)

    placer.place(Operand(materialize, 0), wrap, may_copy=False)


def _may_touch_memory(outer: ir.Operation) -> bool:
    for op in nested_ops(outer):
        if op.name in _TOUCH_NO_MEMORY:
            continue
        known = op.name.startswith(("affine.", "arith.", "linalg.", "math.", "scf.", "tensor."))
        if not known:
            return True
        if any(isinstance(operand.type, ir.MemRefType) for operand in op.operands):
            return True
    return False
