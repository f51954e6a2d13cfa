"""Gives tensors their meaning by the plainest bufferization: every write goes to a new buffer.

No analysis decides anything then, so a bug in One-Shot Bufferize's is not repeated here. That mode
cannot cross calls and branches, so those get buffers first, which nothing ever writes.
"""

from __future__ import annotations

from mlir import ir

from pydps._check.editing import create, just_after, replace_op, run_passes
from pydps._check.functions import nested_ops

_TOSA = "func.func(tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith,tosa-to-tensor)"
_CALLS = ("func.call", "func.call_indirect")
_BOUNDARIES = (*_CALLS, "func.return", "cf.br", "cf.cond_br", "cf.switch")
_PROGRAMS_OWN = "check.own"


def uses_tensors(module: ir.Module) -> bool:
    for name, op in nested_ops(module.operation):
        values = list(op.results)
        if name == "func.func":
            values += (value for block in op.regions[0].blocks for value in block.arguments)
        if any(isinstance(v.type, ir.RankedTensorType | ir.UnrankedTensorType) for v in values):
            return True
    return False


def bufferize(module: ir.Module, in_place: bool) -> list[ir.Operation]:
    """Return the new allocs, which nothing frees. `in_place` lets the analysis save copies."""
    if any(name.startswith("tosa.") for name, _ in nested_ops(module.operation)):
        run_passes(module, _TOSA, "canonicalize")
    for name, op in nested_ops(module.operation):
        if name in ("arith.cmpi", "arith.subi", "arith.xori") and op.operands[0] == op.operands[1]:
            _rename_second_operand(op)
    run_passes(module, "convert-elementwise-to-linalg", "lower-affine")
    ops = nested_ops(module.operation)
    # Whoever writes `restrict writable` expects the buffer to be updated in place.
    in_place |= any(name == "bufferization.to_tensor" and _is_lent(op) for name, op in ops)
    for name, op in ops:
        if name == "memref.alloc":
            op.attributes[_PROGRAMS_OWN] = ir.UnitAttr.get()
        elif name == "bufferization.to_tensor" and not _is_lent(op):
            _snapshot(op)
        elif name == "bufferization.materialize_in_destination" and len(op.results):
            cast = create("tensor.cast", ir.InsertionPoint(op), [op.operands[0]], [op.result.type])
            replace_op(op, cast.result)
        elif name == "vector.transfer_write" and _seems_to_write_all(op):
            _write_to_copy(op)
        elif name == "bufferization.to_buffer":
            op.operands[0] = _made_dense(op.operands[0], ir.InsertionPoint(op))
        elif name == "ml_program.global_store":
            op.operands[0] = _copy(op.operands[0], ir.InsertionPoint(op)).result
        elif name == "ml_program.global_load":
            copy = _copy(op.result, just_after(op))
            op.result.replace_all_uses_except(copy.result, copy)
        elif name == "linalg.generic":
            _keep_unwritten_elements(op)
        elif name in _BOUNDARIES:
            _pass_buffers(op)
        elif name == "func.constant":
            op.result.set_type(_buffer_type(op.result.type))
        elif name in ("func.func", "scf.execute_region"):
            _receive_buffers(op)
    run_passes(
        module,
        "one-shot-bufferize{allow-return-allocs-from-loops"
        + ("}" if in_place else " copy-before-write}"),
    )
    return [
        op
        for name, op in nested_ops(module.operation)
        if name == "memref.alloc" and _PROGRAMS_OWN not in op.attributes
    ]


def _rename_second_operand(op: ir.Operation) -> None:
    """MLIR 22 aborts when it folds `x - x` to a constant of a dynamic shape."""
    value = op.operands[1]
    if isinstance(value.type, ir.RankedTensorType):
        op.operands[1] = create("tensor.cast", ir.InsertionPoint(op), [value], [value.type]).result


def _is_lent(to_tensor: ir.Operation) -> bool:
    return "restrict" in to_tensor.attributes and "writable" in to_tensor.attributes


def _snapshot(to_tensor: ir.Operation) -> None:
    """The tensor keeps the value that the buffer has now, whatever happens to the buffer."""
    to_tensor.attributes["restrict"] = ir.UnitAttr.get()
    copy = _copy(to_tensor.result, just_after(to_tensor))
    to_tensor.result.replace_all_uses_except(copy.result, copy)


def _copy(tensor: ir.Value, where: ir.InsertionPoint) -> ir.Operation:
    segments = ir.DenseI32ArrayAttr.get([0, 1, 0])
    return create(
        "bufferization.alloc_tensor", where, [tensor], [tensor.type], operandSegmentSizes=segments
    )


def _made_dense(tensor: ir.Value, where: ir.InsertionPoint) -> ir.Value:
    """MLIR 22 casts a window to the identity layout if the stride of its rows is dynamic."""
    type_ = tensor.type
    is_at_risk = type_.has_rank and any(map(type_.is_dynamic_dim, range(1, type_.rank)))
    return _copy(tensor, where).result if is_at_risk else tensor


def _seems_to_write_all(write: ir.Operation) -> bool:
    """MLIR 22 compares leading sizes, so it drops the second row of a 2x2 when one is written."""
    vector, target = write.operands[0].type, write.operands[1].type
    return (
        len(write.results) == 1
        and write.parent.name != "vector.mask"
        and vector.rank < target.rank
        and all(room <= size for room, size in zip(target.shape, vector.shape, strict=False))
    )


def _write_to_copy(write: ir.Operation) -> None:
    where, type_ = ir.InsertionPoint(write), write.result.type
    vector, target, *others = write.operands
    copy = _copy(target, where).result
    buffer = create("bufferization.to_buffer", where, [copy], [_buffer_type(type_)]).result
    attributes = {name: write.attributes[name] for name in write.attributes}
    create("vector.transfer_write", where, [vector, buffer, *others], **attributes)
    tensor = create("bufferization.to_tensor", where, [buffer], [type_], restrict=ir.UnitAttr.get())
    replace_op(write, tensor.result)


def _keep_unwritten_elements(generic: ir.Operation) -> None:
    """MLIR copies an output only if the body uses it, even if the op writes just its diagonal."""
    body = generic.regions[0].blocks[0]
    maps = list(generic.attributes["indexing_maps"])
    for position in range(len(maps) - len(generic.results), len(maps)):
        if not maps[position].value.is_projected_permutation:
            element = body.arguments[position]
            where = ir.InsertionPoint.at_block_begin(body)
            condition = ir.BoolAttr.get(True)
            true = create(
                "arith.constant", where, [], [ir.IntegerType.get_signless(1)], value=condition
            ).result
            create("arith.select", where, [true, element, element], [element.type])


def _buffer_type(type_: ir.Type) -> ir.Type:
    if isinstance(type_, ir.RankedTensorType):
        return ir.MemRefType.get(type_.shape, type_.element_type)
    if isinstance(type_, ir.FunctionType):
        return ir.FunctionType.get(
            [_buffer_type(each) for each in type_.inputs],
            [_buffer_type(each) for each in type_.results],
        )
    return type_


def _pass_buffers(op: ir.Operation) -> None:
    for index, operand in enumerate(list(op.operands)):
        if isinstance(operand.type, ir.RankedTensorType):
            op.operands[index] = create(
                "bufferization.to_buffer",
                ir.InsertionPoint(op),
                [_made_dense(operand, ir.InsertionPoint(op))],
                [_buffer_type(operand.type)],
                read_only=ir.UnitAttr.get(),
            ).result
    for result in op.results:
        _arrive_as_buffer(result, just_after(op))


def _receive_buffers(op: ir.Operation) -> None:
    if op.name == "func.func":
        signature = op.attributes["function_type"].value
        op.attributes["function_type"] = ir.TypeAttr.get(_buffer_type(signature))
    for block in op.regions[0].blocks:
        for argument in block.arguments:
            _arrive_as_buffer(argument, ir.InsertionPoint.at_block_begin(block))


def _arrive_as_buffer(value: ir.Value, where: ir.InsertionPoint) -> None:
    old_type = value.type
    value.set_type(_buffer_type(old_type))
    if isinstance(old_type, ir.RankedTensorType):
        restrict = ir.UnitAttr.get()
        tensor = create("bufferization.to_tensor", where, [value], [old_type], restrict=restrict)
        value.replace_all_uses_except(tensor.result, tensor)
