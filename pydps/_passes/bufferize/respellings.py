"""Spells the tensor ops that One-Shot Bufferize would refuse, or bufferize badly, as others."""

from mlir import ir

from pydps._analysis.ops.annotations import GETS_BUFFERS, LEFT_ON_TENSORS, RESPELL
from pydps._analysis.ops.chains import destination_index, origin_of, viewed
from pydps._analysis.ops.tensor_values import TO_TENSOR, is_last_use, is_ranked_tensor
from pydps._convention import Signature
from pydps._mlir.building import Builder, replace_op
from pydps._mlir.dropped_axes import SLICES, drop_axes_by_reshape, hides_its_dropped_axis
from pydps._mlir.ops import argument_number, body, defining_op, is_used, result_number
from pydps._mlir.scripts import Script
from pydps._mlir.transform import run_script
from pydps._passes.bufferize.packs_and_gathers import (
    spell_gather,
    spell_pack,
    spell_scatter,
    spell_unpack,
)
from pydps._passes.bufferize.pads_and_concats import (
    copy_parts,
    decompose_pad,
    fence_padding,
    is_plain_pad,
    keep_copy,
)
from pydps._passes.edits.annotate import annotate
from pydps._passes.edits.outputs import drop_unused_results
from pydps._passes.edits.unshare import unshare_starts
from pydps._passes.run import Run


def respell_tensor_ops(run: Run) -> bool:
    functions = [
        f for f in run.program.defined if f.has(GETS_BUFFERS) and not f.has(LEFT_ON_TENSORS)
    ]
    ops = [op for function in functions for op in run.program.ops_of(function)]
    for op in (op for op in ops if op.name in SLICES and hides_its_dropped_axis(op)):
        drop_axes_by_reshape(op)
    found = [op for op in ops if op.name in _BY_SCRIPT or op.name in _IN_PYTHON]
    several = [op for op in ops if op.name == "linalg.generic" and len(op.results) > 1]
    marked = []
    for op in reversed(found):
        if op.name in _BY_SCRIPT and _BY_SCRIPT[op.name](op):
            marked.append(annotate(op, RESPELL))
        elif op.name in _IN_PYTHON:
            _IN_PYTHON[op.name](op)
    fences = [fence_padding(op) for op in marked if op.name == "tensor.pad"]
    scripts = {"respell" if len(op.regions) else "respell_by_patterns" for op in marked}
    for name in sorted(scripts):
        run_script(Script(name), run.module)
    for fence in fences:
        replace_op(fence, fence.operands[0])
    for op in reversed(several):
        drop_unused_results(op)
    for function in functions:
        unshare_starts(function.op)
    return bool(functions)


def _free_only_what_was_given(dealloc: ir.Operation) -> None:
    """Keep a `dealloc_tensor` only for a buffer from outside. The others get their frees later."""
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


def _is_flat_reshape(reshape: ir.Operation) -> bool:
    type_ = reshape.result.type
    return bool(reshape.operands[0].type == type_ and type_.has_rank and type_.rank == 1)


def _is_static_tensor(poison: ir.Operation) -> bool:
    return is_ranked_tensor(poison.result) and poison.result.type.has_static_shape


def _reads_its_output(map_: ir.Operation) -> bool:
    return bool(len(map_.results)) and is_used(list(body(map_).arguments)[-1])


def _has_unused_result(reduce_: ir.Operation) -> bool:
    return not all(map(is_used, reduce_.results))


# If the op passes the test, `transform_scripts/respell.mlir.j2` or its PDLL patterns rewrite it.
_BY_SCRIPT = {
    "linalg.map": _reads_its_output,
    "linalg.reduce": _has_unused_result,
    "tensor.pad": is_plain_pad,
    "tensor.reshape": _is_flat_reshape,
    "ub.poison": _is_static_tensor,
}
_IN_PYTHON = {
    "bufferization.dealloc_tensor": _free_only_what_was_given,
    "bufferization.materialize_in_destination": keep_copy,
    "linalg.pack": spell_pack,
    "linalg.unpack": spell_unpack,
    "tensor.concat": copy_parts,
    "tensor.gather": spell_gather,
    "tensor.pad": decompose_pad,
    "tensor.scatter": spell_scatter,
}
