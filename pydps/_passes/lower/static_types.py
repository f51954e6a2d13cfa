"""Gives a value a more static type, where no pattern of MLIR does that safely."""

from collections.abc import Callable

from mlir import ir

from pydps._analysis.ops.tensor_values import dynamic_dims, is_ranked_tensor
from pydps._mlir.building import Builder, after_definition
from pydps._mlir.ops import body, defining_op, is_tensor, terminator_of, uses_of

CASTS = ("memref.cast", "tensor.cast")


def narrow(value: ir.Value, type_: ir.Type) -> None:
    """Its users get it through a cast to the old type."""
    old, uses = value.type, uses_of(value)
    value.set_type(type_)
    builder = Builder(after_definition(value), value.location)
    cast = builder.op(CASTS[is_tensor(old)], [value], [old])
    for user, number in uses:
        user.operands[number] = cast.result
    bypass_for_tosa(cast)


def bypass_for_tosa(cast: ir.Operation) -> None:
    """A TOSA op without regions takes any operand that agrees with its other types."""
    for user, number in uses_of(cast.result):
        if user.name.startswith("tosa.") and len(user.results) and not len(user.regions):
            user.operands[number] = cast.operands[0]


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
    """Give what an `scf.for` carries the type of its start, unless an iteration may resize it."""
    first = len(loop.operands) - len(loop.results)
    for number, carried in enumerate(list(body(loop).arguments)[1:]):
        start = _uncast(loop.operands[first + number]) if is_ranked_tensor(carried) else None
        if start is None or not start.type.has_rank or start.type == carried.type:
            continue
        was_dynamic, is_dynamic = set(dynamic_dims(carried.type)), set(dynamic_dims(start.type))
        if is_dynamic < was_dynamic and all(keeps_size(carried, n) for n in was_dynamic):
            end = terminator_of(body(loop))
            loop.operands[first + number] = start
            cast_operand(end, number, end.operands[number], start.type)
            narrow(carried, start.type)
            narrow(loop.results[number], start.type)


def cast_operand(op: ir.Operation, number: int, tensor: ir.Value, type_: ir.Type) -> None:
    is_ready = tensor.type == type_
    builder = Builder.before(op)
    op.operands[number] = tensor if is_ready else builder.value("tensor.cast", [tensor], type_)


def _uncast(tensor: ir.Value) -> ir.Value:
    while not tensor.type.has_static_shape and (op := defining_op(tensor)) and op.name in CASTS:
        tensor = op.operands[0]
    return tensor
