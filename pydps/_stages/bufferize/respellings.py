"""Spells the tensor ops that One-Shot Bufferize would refuse, or bufferize badly, as others."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from mlir import ir

from pydps._analysis.functions import Function
from pydps._mlir.ops import (
    Builder,
    blocks_of,
    defining_op,
    is_tensor,
    is_used,
    nested_ops,
    ops_in,
    rebuild,
    terminator_of,
)
from pydps._stages.bufferize.pads_and_concats import copy_parts, decompose_pad
from pydps._stages.survey import TO_TENSOR, Survey
from pydps._stages.tensors.arguments import read_tags, writability
from pydps._stages.tensors.links import destination_index, origin_of, viewed
from pydps._stages.tensors.ops import body, is_last_use, result_number


def respell(ops: Iterable[ir.Operation]) -> None:
    """`ops` are in the order of the text."""
    for op in reversed([op for op in ops if op.name in _RESPELLINGS]):
        _RESPELLINGS[op.name](op)


def unmask_writes(surveys: Mapping[Function, Survey]) -> None:
    """This comes before the signatures are decided, so that such a write continues a chain."""
    for function, found in surveys.items():
        if found.has_masked_writes and not function.is_left_on_tensors:
            for mask in [op for op in function.input_ops if op.name == "vector.mask"]:
                _unmask(mask)
            function.input_ops = nested_ops(function.op)


def _unmask(mask: ir.Operation) -> None:
    """A mask's region has no room for the copy before a write, so the write takes the mask.

    MLIR has patterns for this, but their driver also folds, and its folder drops masks.
    """
    if not any(is_tensor(result.type) for result in mask.results):
        return
    (block,) = blocks_of(mask)
    for write in ops_in(block)[:-1]:
        write.move_before(mask)
        segments = ir.DenseI32ArrayAttr.get([*list(write.attributes["operandSegmentSizes"])[:3], 1])
        rebuild(write, [*write.operands, mask.operands[0]], [0], operandSegmentSizes=segments)
    for result, value in zip(mask.results, terminator_of(block).operands, strict=True):
        result.replace_all_uses_with(value)
    mask.erase()


def _free_only_what_was_given(dealloc: ir.Operation) -> None:
    """Fresh buffers get their frees later. One that came from outside is freed as asked."""
    origin = _buffer_holder(dealloc.operands[0])
    maker = defining_op(origin)
    if maker is None and origin.owner.owner.operation.name == "func.func":
        dealloc.operands[0] = origin
    elif maker is not None and maker.name == TO_TENSOR:
        Builder.before(dealloc).dealloc(maker.operands[0])
        dealloc.erase()
    else:
        dealloc.erase()


def _buffer_holder(tensor: ir.Value) -> ir.Value:
    """The tensor in whose buffer this one was meant to be: through views, and allowed updates."""
    origin, updates = origin_of(tensor), []
    step = viewed(tensor)
    while step != origin:
        op = step.owner.operation
        destination = op.operands[destination_index(op, result_number(step))]
        updates.append((op, destination))
        step = viewed(destination)
    is_in_place = _is_writable(origin) and all(is_last_use(*update) for update in updates)
    return origin if is_in_place else viewed(tensor)


def _is_writable(tensor: ir.Value) -> bool:
    if (maker := defining_op(tensor)) is not None:
        return maker.name == TO_TENSOR and "writable" in maker.attributes
    function, number = tensor.owner.owner.operation, ir.BlockArgument(tensor).arg_number
    is_argument = function.name == "func.func" and tensor.owner == body(function)
    return is_argument and bool(writability(read_tags(function, number + 1)[number]))


def _skip_flat_reshape(reshape: ir.Operation) -> None:
    """With one axis before and after, it has its source's size, whatever the shape operand says."""
    source, type_ = reshape.operands[0], reshape.result.type
    if source.type == type_ and type_.has_rank and type_.rank == 1:
        reshape.result.replace_all_uses_with(source)
        reshape.erase()


def _as_empty(poison: ir.Operation) -> None:
    type_ = poison.result.type
    if isinstance(type_, ir.RankedTensorType) and type_.has_static_shape:
        poison.result.replace_all_uses_with(Builder.before(poison).value("tensor.empty", [], type_))
        poison.erase()


def _generalize_map(op: ir.Operation) -> None:
    """One-Shot takes it that no `linalg.map` reads its output, whatever the body does."""
    (block,) = blocks_of(op)
    if not (len(op.results) and is_used(list(block.arguments)[-1])):
        return
    rank, count = op.result.type.rank, len(op.operands)
    identity = ir.AffineMapAttr.get(ir.AffineMap.get_identity(rank))
    parallel = ir.Attribute.parse("#linalg.iterator_type<parallel>")
    attributes = {
        "indexing_maps": ir.ArrayAttr.get([identity] * count),
        "iterator_types": ir.ArrayAttr.get([parallel] * rank),
        "operandSegmentSizes": ir.DenseI32ArrayAttr.get([count - 1, 1]),
    }
    operands, types = list(op.operands), [op.result.type]
    generic = Builder.before(op).op("linalg.generic", operands, types, attributes, regions=1)
    block.append_to(generic.regions[0])
    op.result.replace_all_uses_with(generic.result)
    op.erase()


_RESPELLINGS = {
    "bufferization.dealloc_tensor": _free_only_what_was_given,
    "linalg.map": _generalize_map,
    "tensor.concat": copy_parts,
    "tensor.pad": decompose_pad,
    "tensor.reshape": _skip_flat_reshape,
    "ub.poison": _as_empty,
}
