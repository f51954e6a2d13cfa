"""Spells the tensor ops that One-Shot Bufferize would refuse, or bufferize badly, as others."""

from __future__ import annotations

from mlir import ir

from pydps._analysis.ops.annotations import GETS_BUFFERS, LEFT_ON_TENSORS
from pydps._analysis.ops.chains import destination_index, origin_of, viewed
from pydps._analysis.ops.tensor_values import TO_TENSOR, is_last_use
from pydps._convention import Signature
from pydps._mlir.ops import (
    Builder,
    argument_number,
    blocks_of,
    body,
    defining_op,
    is_used,
    replace_op,
    result_number,
)
from pydps._passes.bufferize.pads_and_concats import copy_parts, decompose_pad
from pydps._passes.edits.unshare import unshare_starts
from pydps._passes.run import Run


def respell_tensor_ops(run: Run) -> bool:
    functions = [
        f for f in run.program.defined if f.has(GETS_BUFFERS) and not f.has(LEFT_ON_TENSORS)
    ]
    for function in functions:
        for op in reversed([op for op in run.program.ops_of(function) if op.name in _RESPELLINGS]):
            _RESPELLINGS[op.name](op)
        unshare_starts(function.op)
    return bool(functions)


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
    function, number = tensor.owner.owner.operation, argument_number(tensor)
    is_argument = function.name == "func.func" and tensor.owner == body(function)
    return is_argument and bool(Signature.of(function).arguments[number].writability)


def _skip_flat_reshape(reshape: ir.Operation) -> None:
    """With one axis before and after, it has its source's size, whatever the shape operand says."""
    source, type_ = reshape.operands[0], reshape.result.type
    if source.type == type_ and type_.has_rank and type_.rank == 1:
        replace_op(reshape, source)


def _as_empty(poison: ir.Operation) -> None:
    type_ = poison.result.type
    if isinstance(type_, ir.RankedTensorType) and type_.has_static_shape:
        replace_op(poison, Builder.before(poison).value("tensor.empty", [], type_))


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
    replace_op(op, generic.result)


_RESPELLINGS = {
    "bufferization.dealloc_tensor": _free_only_what_was_given,
    "linalg.map": _generalize_map,
    "tensor.concat": copy_parts,
    "tensor.pad": decompose_pad,
    "tensor.reshape": _skip_flat_reshape,
    "ub.poison": _as_empty,
}
