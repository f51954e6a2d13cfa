"""Rebuilds a `linalg.generic` without an output that nothing needs."""

from mlir import ir

from pydps._analysis.ops.effects import only_computes
from pydps._analysis.ops.structured import can_drop_output
from pydps._mlir.building import Builder, rebuild
from pydps._mlir.ops import body, is_used, ops_in
from pydps._passes.edits.marker import erase_unused
from pydps._passes.edits.unshare import is_start_or_pure


def without_output(old: ir.Operation, number: int) -> ir.Operation:
    """A generic to take the place of `old`, whose operand `number` must pass `can_drop_output`."""
    inputs, outputs = old.attributes["operandSegmentSizes"]
    operands, maps = list(old.operands), list(old.attributes["indexing_maps"])
    del operands[number], maps[number]
    new = rebuild(
        Builder.before(old).clone(old),
        operands,
        (result for result in range(len(old.results)) if result != number - inputs),
        indexing_maps=ir.ArrayAttr.get(maps),
        operandSegmentSizes=ir.DenseI32ArrayAttr.get([inputs, outputs - 1]),
    )
    block = body(new)
    *others, end = ops_in(block)
    rebuild(end, [each for n, each in enumerate(end.operands) if n != number - inputs], [])
    for op in reversed(others):
        if len(op.results) and only_computes(op) and not any(map(is_used, op.results)):
            op.erase()
    block.erase_argument(number)
    return new


def drop_unused_results(generic: ir.Operation) -> None:
    """On tensors, where that spares the pipeline's loop two rounds."""
    for number in reversed(range(len(generic.results))):
        operand = len(generic.operands) - len(generic.results) + number
        if not is_used(generic.results[number]) and can_drop_output(generic, operand):
            start, new = generic.operands[operand], without_output(generic, operand)
            kept = (result for n, result in enumerate(generic.results) if n != number)
            for old, result in zip(kept, new.results, strict=True):
                old.replace_all_uses_with(result)
            generic.erase()
            erase_unused([start], is_start_or_pure)
            generic = new
