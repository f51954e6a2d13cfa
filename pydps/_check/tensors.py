"""Gives tensors their meaning in the plainest way: each write goes to a copy of its destination.

Nothing decides what may be written in place, or which old elements an op still needs. One-Shot
Bufferize, with its analysis off, is left to spell the ops of the tensor dialect.
"""

from collections.abc import Callable, Sequence

from mlir import ir

from pydps._check.editing import create, run_passes
from pydps._check.lent_buffers import is_lent, update_lent_buffer
from pydps._check.rearranging import REARRANGINGS
from pydps._check.symbols import nested_ops
from pydps._check.tensor_ops import (
    buffer_of,
    buffer_type,
    copy_of,
    is_tensor,
    new_buffer_with,
    store_in,
    tensor_of,
)
from pydps._mlir.building import after, replace_op
from pydps._mlir.dropped_axes import SLICES, drop_axes_by_reshape, hides_its_dropped_axis

_TOSA = (
    "func.func(tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,"
    "tosa-to-arith{include-apply-rescale},tosa-to-tensor)"
)
# Through these, and into their blocks, a tensor passes as a buffer of its own.
_BOUNDARIES = frozenset(
    ("cf.br", "cf.cond_br", "cf.switch", "func.call", "func.call_indirect", "func.func",
     "func.return", "scf.condition", "scf.execute_region", "scf.for", "scf.if", "scf.index_switch",
     "scf.while", "scf.yield")
)  # fmt: skip
_VECTOR_DESTINATIONS = {"vector.scatter": 0, "vector.transfer_write": 1}
_PROGRAMS_OWN = "check.own"


def uses_tensors(module: ir.Module) -> bool:
    for name, op in nested_ops(module.operation):
        values = list(op.results)
        if name == "func.func":
            values += (value for block in op.regions[0].blocks for value in block.arguments)
        if any(isinstance(v.type, ir.RankedTensorType | ir.UnrankedTensorType) for v in values):
            return True
    return False


def bufferize(module: ir.Module) -> set[ir.Operation]:
    """Bring the module onto buffers, and return the new allocs, which nothing frees."""
    _lower_to_linalg(module)
    for op in [op for _, op in nested_ops(module.operation) if is_lent(op)]:
        update_lent_buffer(op)
    for name, op in nested_ops(module.operation):
        if name == "vector.mask" and len(op.regions[0].blocks[0].operations) == 1:
            _skip_empty_mask(op)
        elif name in SLICES and hides_its_dropped_axis(op):
            drop_axes_by_reshape(op)
    for name, op in nested_ops(module.operation):
        if name in _BOUNDARIES:
            _pass_buffers(op)
        elif name.startswith("linalg.") and len(op.regions) and len(op.results):
            _write_to_copies(op, range(len(op.operands) - len(op.results), len(op.operands)))
        elif name in _VECTOR_DESTINATIONS and len(op.results):
            _write_to_copies(op, [_VECTOR_DESTINATIONS[name]])
        elif name in _RESPELLINGS:
            _RESPELLINGS[name](op)
    for name, op in nested_ops(module.operation):
        if name == "memref.alloc":
            op.attributes[_PROGRAMS_OWN] = ir.UnitAttr.get()
        elif name == "vector.mask" and any(map(is_tensor, op.results)):
            _drop_results(op)
        elif name == "memref.global" and "constant" not in op.attributes:
            _tell_from_constants(op)
    run_passes(module, "one-shot-bufferize{copy-before-write}")
    return {
        op
        for name, op in nested_ops(module.operation)
        if name == "memref.alloc" and _PROGRAMS_OWN not in op.attributes
    }


def _tell_from_constants(variable: ir.Operation) -> None:
    """Change the alignment of mutable globals, or One-Shot would use one for an equal constant."""
    alignment = variable.attributes.get("alignment")
    if alignment and alignment.value == 64:
        variable.attributes["alignment"] = ir.IntegerAttr.get(alignment.type, 128)


def _lower_to_linalg(module: ir.Module) -> None:
    for name, op in nested_ops(module.operation):
        if name == "linalg.pack":  # Any pass might fold its padding away.
            REARRANGINGS[name](op)
    if any(name.startswith("tosa.") for name, _ in nested_ops(module.operation)):
        run_passes(module, _TOSA)
    for name, op in nested_ops(module.operation):
        if name == "tosa.const_shape" and not list(op.result.uses):
            op.erase()
        elif name in ("arith.cmpi", "arith.subi", "arith.xori") and is_tensor(op.result):
            # MLIR 22 aborts when it folds `x - x` to a constant of a dynamic shape.
            value = op.operands[1]
            op.operands[1] = create(
                "tensor.cast", ir.InsertionPoint(op), [value], [value.type]
            ).result
    run_passes(module, "convert-elementwise-to-linalg", "lower-affine")


def _write_to_copies(op: ir.Operation, destinations: Sequence[int]) -> None:
    whole = op.parent.operation if op.parent.name == "vector.mask" else op
    where = ir.InsertionPoint(whole)
    operands = [
        (new_buffer_with if number in destinations else buffer_of)(value, where)
        if is_tensor(value)
        else value
        for number, value in enumerate(op.operands)
    ]
    _without_results(op, operands)
    for result, number in zip(whole.results, destinations, strict=True):
        result.replace_all_uses_with(tensor_of(operands[number], after(whole)))
    for use in [use for result in op.results for use in result.uses]:
        _without_results(use.owner.operation, [])  # The mask's terminator.
        use.owner.erase()
    op.erase()


def _skip_empty_mask(mask: ir.Operation) -> None:
    (end,) = mask.regions[0].blocks[0].operations
    if len(mask.results) == 1 and is_tensor(mask.result):
        replace_op(mask, end.operands[0])


def _drop_results(mask: ir.Operation) -> None:
    _without_results(mask, list(mask.operands))
    mask.erase()


def _without_results(op: ir.Operation, operands: list[ir.Value]) -> None:
    """Make an op like `op` before it, which takes over its regions."""
    attributes = {name: op.attributes[name] for name in op.attributes}
    new = ir.Operation.create(
        op.name, [], operands, attributes, None, len(op.regions), op.location, ir.InsertionPoint(op)
    )
    for old_region, new_region in zip(op.regions, new.regions, strict=True):
        for block in list(old_region.blocks):
            block.append_to(new_region)


def _pass_buffers(op: ir.Operation) -> None:
    for number, operand in enumerate(list(op.operands)):
        if is_tensor(operand):
            op.operands[number] = new_buffer_with(operand, ir.InsertionPoint(op))
    for result in op.results:
        _arrive_as_buffer(result, after(op))
    for block in (block for region in op.regions for block in region.blocks):
        for argument in block.arguments:
            _arrive_as_buffer(argument, ir.InsertionPoint.at_block_begin(block))
    if op.name == "func.func":
        signature = op.attributes["function_type"].value
        op.attributes["function_type"] = ir.TypeAttr.get(buffer_type(signature))


def _arrive_as_buffer(value: ir.Value, where: ir.InsertionPoint) -> None:
    was_tensor = is_tensor(value)
    value.set_type(buffer_type(value.type))
    if was_tensor:
        tensor = tensor_of(value, where)
        value.replace_all_uses_except(tensor, tensor.owner.operation)


def _wrap(to_tensor: ir.Operation) -> None:
    """Give a `to_tensor` its meaning: each use reads what the buffer holds at the time."""
    to_tensor.attributes["restrict"] = ir.UnitAttr.get()
    buffer = to_tensor.operands[0]
    if isinstance(buffer.type, ir.MemRefType):
        to_tensor.operands[0] = _in_space(buffer, None, ir.InsertionPoint(to_tensor))


def _unwrap(to_buffer: ir.Operation) -> None:
    """Give a `to_buffer` its meaning: it changes no tensor, unless that is lent or undefined."""
    tensor, wanted, where = to_buffer.operands[0], to_buffer.result.type, after(to_buffer)
    maker = tensor.owner
    is_open = not isinstance(maker, ir.Block) and (
        "writable" in maker.attributes
        or maker.name == "tensor.empty"
        or (maker.name == "bufferization.alloc_tensor" and not any(map(is_tensor, maker.operands)))
    )
    if not is_tensor(tensor):
        return
    # MLIR 22 casts a window to the identity layout if the stride of its rows is dynamic.
    is_at_risk = any(map(wanted.is_dynamic_dim, range(1, wanted.rank)))
    is_at_risk &= not isinstance(wanted.layout, ir.StridedLayoutAttr)
    if not is_open and (is_at_risk or "read_only" not in to_buffer.attributes):
        to_buffer.operands[0] = copy_of(tensor, ir.InsertionPoint(to_buffer))
    to_buffer.attributes["read_only"] = ir.UnitAttr.get()
    if wanted.memory_space is not None:
        to_buffer.result.set_type(
            ir.MemRefType.get(wanted.shape, wanted.element_type, wanted.layout)
        )
        cast = _in_space(to_buffer.result, wanted.memory_space, where)
        to_buffer.result.replace_all_uses_except(cast, cast.owner.operation)


def _in_space(buffer: ir.Value, space: ir.Attribute | None, where: ir.InsertionPoint) -> ir.Value:
    """The buffer cast to a memory space. On a CPU they are all one."""
    type_ = ir.MemRefType.get(
        buffer.type.shape, buffer.type.element_type, buffer.type.layout, space
    )
    if type_ == buffer.type:
        return buffer
    return create("memref.memory_space_cast", where, [buffer], [type_]).result


def _materialize(op: ir.Operation) -> None:
    source, destination = op.operands
    where = ir.InsertionPoint(op)
    if len(op.results):
        replace_op(op, create("tensor.cast", where, [source], [op.result.type]).result)
    elif is_tensor(source):
        store_in(destination, source, where)
        op.erase()


def _forget_memory_space(allocation: ir.Operation) -> None:
    if "memory_space" in allocation.attributes:
        del allocation.attributes["memory_space"]


def _insert_a_copy(insert: ir.Operation) -> None:
    """Copy the source of a parallel insert, which may be a view of the output that it writes."""
    insert.operands[0] = copy_of(insert.operands[0], ir.InsertionPoint(insert.parent))


def _read_a_copy(op: ir.Operation) -> None:
    """Copy the operand of a gather or of a cast to no rank, which take a slice for contiguous."""
    if is_tensor(op.operands[0]) and not (op.name == "tensor.cast" and is_tensor(op.result)):
        whole = op.parent.operation if op.parent.name == "vector.mask" else op
        op.operands[0] = copy_of(op.operands[0], ir.InsertionPoint(whole))


def _as_empty(poison: ir.Operation) -> None:
    if is_tensor(poison.result) and poison.result.type.has_static_shape:
        empty = create("tensor.empty", ir.InsertionPoint(poison), [], [poison.result.type])
        replace_op(poison, empty.result)


_RESPELLINGS: dict[str, Callable[[ir.Operation], None]] = {
    "bufferization.alloc_tensor": _forget_memory_space,
    "bufferization.dealloc_tensor": lambda op: op.erase(),
    "bufferization.materialize_in_destination": _materialize,
    "bufferization.to_buffer": _unwrap,
    "bufferization.to_tensor": _wrap,
    "func.constant": lambda op: op.result.set_type(buffer_type(op.result.type)),
    "tensor.cast": _read_a_copy,
    "tensor.parallel_insert_slice": _insert_a_copy,
    "ub.poison": _as_empty,
    "vector.gather": _read_a_copy,
    **REARRANGINGS,
}
