"""Gives a value a more static type, where no pattern of MLIR does that safely."""

from collections.abc import Callable, Sequence
from math import prod

from mlir import ir

from pydps._analysis.ops.tensor_values import dynamic_dims, is_ranked_tensor
from pydps._mlir.building import Builder, after_definition
from pydps._mlir.ops import (
    DYNAMIC,
    body,
    constant_of,
    defining_op,
    is_tensor,
    terminator_of,
    uses_of,
)

CASTS = ("memref.cast", "tensor.cast")
_Shape = Sequence[int | None] | None


def narrow(value: ir.Value, type_: ir.Type) -> None:
    """Its users get it through a cast to the old type."""
    old, uses = value.type, uses_of(value)
    value.set_type(type_)
    builder = Builder(after_definition(value), value.location)
    cast = builder.op(CASTS[is_tensor(old)], [value], [old])
    for user, number in uses:
        user.operands[number] = cast.result
    bypass(cast)


def bypass(cast: ir.Operation) -> None:
    """Give its source to the users that take any type which agrees with their others."""
    for user, number in uses_of(cast.result):
        is_tosa = is_inferred_by_tosa(user) and len(user.results) and not len(user.regions)
        is_shared_output = user.name == "tensor.parallel_insert_slice" and number == 1
        if is_tosa or is_shared_output or user.name in ("tensor.concat", "tensor.extract"):
            user.operands[number] = cast.operands[0]


def is_inferred_by_tosa(op: ir.Operation) -> bool:
    """TOSA's shape inference enters no region of another dialect."""
    while op.name.startswith("tosa."):
        op = op.parent
        if op.name == "func.func":
            return True
    return False


def narrow_elementwise(op: ir.Operation) -> None:
    sources = {n: _uncast(each) for n, each in enumerate(op.operands) if is_tensor(each.type)}
    shapes = [each.type.shape for each in sources.values() if each.type.has_static_shape]
    if not shapes or all(result.type.has_static_shape for result in op.results):
        return
    # A scalar may choose between tensors of two sizes.
    if op.name == "arith.select" and 0 not in sources and shapes != [shapes[0]] * 2:
        return

    def fixed(type_: ir.Type) -> ir.Type:
        encoding = getattr(type_, "encoding", None)
        return ir.RankedTensorType.get(shapes[0], type_.element_type, encoding)

    for number, source in sources.items():
        cast_operand(op, number, source, fixed(source.type))
    for result in op.results:
        narrow(result, fixed(result.type))


def narrow_carried(loop: ir.Operation, keeps_size: Callable[[ir.Value, int], bool]) -> None:
    """Give what a loop carries the type of its start, unless an iteration may resize it."""
    first, is_forall = len(loop.operands) - len(loop.results), loop.name == "scf.forall"
    for number, result in enumerate(loop.results):
        carried = body(loop).arguments[number - len(loop.results)]
        start = _uncast(loop.operands[first + number]) if is_ranked_tensor(carried) else None
        if start is None or not start.type.has_rank or start.type == carried.type:
            continue
        was_dynamic, is_dynamic = set(dynamic_dims(carried.type)), set(dynamic_dims(start.type))
        if is_dynamic < was_dynamic and (
            is_forall or all(keeps_size(carried, axis) for axis in was_dynamic)
        ):
            loop.operands[first + number] = start
            if not is_forall:
                end = terminator_of(body(loop))
                cast_operand(end, number, end.operands[number], start.type)
            narrow(carried, start.type)
            narrow(result, start.type)


def narrow_reshape(op: ir.Operation) -> None:
    """Not if the numbers of elements differ, as they may in a branch that is never taken."""
    source, old, shape = _uncast(op.operands[0]), op.result.type, _shape_from_tensor(op)
    is_known = shape and old.has_rank and source.type.has_static_shape and min(shape) > 0
    if shape and is_known and prod(shape) == prod(source.type.shape):
        op.operands[0] = source
        if not old.has_static_shape:
            narrow(op.result, ir.RankedTensorType.get(shape, old.element_type, old.encoding))


def narrow_for_users(op: ir.Operation) -> None:
    """Cast a result to the shape that its operands give it, and back. The op keeps its type."""
    if op.name not in _SHAPE_OF or not len(op.results) or not is_ranked_tensor(op.result):
        return
    old, uses = op.result.type, uses_of(op.result)
    shape = None if old.has_static_shape else _SHAPE_OF[op.name](op)
    if shape is None or any(size is None or size < 0 for size in shape):
        return
    type_ = ir.RankedTensorType.get(shape, old.element_type, old.encoding)
    if any(user.name != "tensor.cast" or user.result.type != type_ for user, _ in uses):
        builder = Builder.after(op)
        back = builder.value("tensor.cast", [builder.value("tensor.cast", [op.result], type_)], old)
        for user, number in uses:
            user.operands[number] = back


def _shape_from_sizes(op: ir.Operation) -> _Shape:
    if is_tensor(op.operands[0].type):
        return _shape_of_source(op)
    given = list(op.operands)[op.name == "tensor.splat" :]
    sizes = [constant_of(each) for each in given]
    return [sizes.pop(0) if size == DYNAMIC else size for size in op.result.type.shape]


def _shape_of_source(op: ir.Operation) -> _Shape:
    source = _uncast(op.operands[0]).type
    return list(source.shape) if source.has_rank else None


def _shape_from_tensor(reshape: ir.Operation) -> list[int] | None:
    maker = defining_op(reshape.operands[1])
    if maker is None or maker.name != "arith.constant":
        return None
    sizes = maker.attributes["value"]
    return list(sizes) if isinstance(sizes, ir.DenseIntElementsAttr) else None


_SHAPE_OF: dict[str, Callable[[ir.Operation], _Shape]] = {
    "bufferization.alloc_tensor": _shape_from_sizes,
    "bufferization.materialize_in_destination": _shape_of_source,
    "bufferization.to_tensor": _shape_of_source,
    "tensor.reshape": _shape_from_tensor,
    "tensor.splat": _shape_from_sizes,
}


def cast_operand(op: ir.Operation, number: int, tensor: ir.Value, type_: ir.Type) -> None:
    is_ready = tensor.type == type_
    builder = Builder.before(op)
    op.operands[number] = tensor if is_ready else builder.value("tensor.cast", [tensor], type_)


def _uncast(tensor: ir.Value) -> ir.Value:
    while not tensor.type.has_static_shape and (op := defining_op(tensor)) and op.name in CASTS:
        tensor = op.operands[0]
    return tensor
