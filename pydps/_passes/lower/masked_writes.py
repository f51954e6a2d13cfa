"""Gives a masked write to a tensor its mask as an operand.

    vector.mask %m { vector.transfer_write %v, %t[%i] }   =>   vector.transfer_write %v, %t[%i], %m

A mask's region has no room for the copy before a write. MLIR has patterns for this, but their
driver also folds, and its folder drops masks.
"""

from mlir import ir

from pydps._analysis.ops.annotations import LEFT_ON_TENSORS
from pydps._mlir.building import rebuild
from pydps._mlir.ops import blocks_of, is_tensor, ops_in, terminator_of
from pydps._passes.run import Run


def unmask_writes(run: Run) -> bool:
    """Unmask all before the signatures are decided, so that such a write continues a chain."""
    functions = (each for each in run.program.defined if not each.has(LEFT_ON_TENSORS))
    masks = (
        op for each in functions for op in run.program.ops_of(each) if op.name == "vector.mask"
    )
    on_tensors = [mask for mask in masks if any(is_tensor(each.type) for each in mask.results)]
    for mask in on_tensors:
        _unmask(mask)
    return bool(on_tensors)


def _unmask(mask: ir.Operation) -> None:
    (block,) = blocks_of(mask)
    for write in ops_in(block)[:-1]:
        write.move_before(mask)
        segments = ir.DenseI32ArrayAttr.get([*list(write.attributes["operandSegmentSizes"])[:3], 1])
        rebuild(write, [*write.operands, mask.operands[0]], [0], operandSegmentSizes=segments)
    for result, value in zip(mask.results, terminator_of(block).operands, strict=True):
        result.replace_all_uses_with(value)
    mask.erase()
