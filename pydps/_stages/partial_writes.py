"""Ops that write part of a tensor, and that One-Shot Bufferize takes to write all of it.

It would give them a new buffer without the elements that they leave alone.
"""

from __future__ import annotations

from collections.abc import Iterable

from mlir import ir

from pydps._mlir.ops import Builder, is_used
from pydps._stages.tensors.ops import is_empty_tensor


def partial_outputs(generic: ir.Operation) -> list[ir.Value]:
    """The body's unused arguments for outputs of which it writes, say, only the diagonal."""
    maps, found = generic.attributes["indexing_maps"], []
    for number in range(len(maps) - len(generic.results), len(maps)):
        if not maps[number].value.is_projected_permutation:
            element = generic.regions[0].blocks[0].arguments[number]
            if not (is_used(element) or is_empty_tensor(generic.operands[number])):
                found.append(element)
    return found


def protect_partial_writes(ops: Iterable[ir.Operation]) -> list[ir.Operation]:
    """Returns the ops to erase after bufferization."""
    pretended_reads = []
    for op in ops:
        if op.name == "linalg.generic":
            for element in partial_outputs(op):
                builder = Builder(ir.InsertionPoint.at_block_begin(element.owner), op.location)
                pretended_reads.append(builder.placeholder(element.type, element))
        elif op.name == "vector.transfer_write" and _only_seems_to_write_all(op):
            op.operands[1] = tensor_copy(Builder.before(op), op.operands[1])
    return pretended_reads


def tensor_copy(builder: Builder, tensor: ir.Value) -> ir.Value:
    segments = ir.DenseI32ArrayAttr.get([0, 1, 0])
    return builder.value(
        "bufferization.alloc_tensor", [tensor], tensor.type, operandSegmentSizes=segments
    )


def _only_seems_to_write_all(write: ir.Operation) -> bool:
    """MLIR compares the leading sizes of the vector and the tensor, whatever the map says."""
    if not len(write.results) or write.parent.name == "vector.mask":
        return False
    vector, target = write.operands[0].type, write.result.type
    return (
        write.attributes["permutation_map"].value != ir.AffineMap.get_identity(target.rank)
        and target.has_static_shape
        and all(room <= size for room, size in zip(target.shape, vector.shape, strict=False))
    )
