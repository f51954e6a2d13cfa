"""Builds linalg ops on tensors from their inputs alone.

    total = builders.add(a, b)
    result = builders.exp(builders.mul(total, total))

Each op gets a `tensor.empty` as its destination, and a chain asks for each dynamic size once.
Like MLIR's own builders, these use the current insertion point and location.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from mlir import ir
from mlir.dialects import arith, linalg, tensor

from pydps._analysis.ops.chains import destination_index
from pydps._analysis.ops.tensor_values import ancestor_in, dynamic_dims
from pydps._errors import Error
from pydps._mlir.ops import DYNAMIC, constant_of, defining_op, result_number, uses_of

__all__ = ["add", "div", "elementwise", "empty_like", "exp", "maximum", "minimum", "mul", "sub"]

Operand: TypeAlias = ir.Value | ir.OpView | ir.Operation


def empty_like(value: Operand, element_type: ir.Type | None = None) -> ir.Value:
    """A `tensor.empty` with the shape of `value`, and by default its element type."""
    return _empty(_tensors("empty_like", [value]), element_type)


def add(a: Operand, b: Operand) -> ir.Value:
    return _named("add", a, b)


def sub(a: Operand, b: Operand) -> ir.Value:
    return _named("sub", a, b)


def mul(a: Operand, b: Operand) -> ir.Value:
    return _named("mul", a, b)


def div(a: Operand, b: Operand) -> ir.Value:
    """Integers are divided as signed."""
    return _named("div", a, b)


def maximum(a: Operand, b: Operand) -> ir.Value:
    """Integers are compared as signed, and a NaN wins."""
    return _named("max", a, b)


def minimum(a: Operand, b: Operand) -> ir.Value:
    """Integers are compared as signed, and a NaN wins."""
    return _named("min", a, b)


def exp(a: Operand) -> ir.Value:
    return _named("exp", a)


def elementwise(
    compute: Callable[..., Operand], *inputs: Operand, element_type: ir.Type | None = None
) -> ir.Value:
    """A `linalg.generic` whose body is what `compute` builds from one element of each input.

    The result's elements have `element_type`, by default that of the first input.
    """
    values = _tensors("elementwise", inputs)
    destination = _empty(values, element_type)
    rank, elements = destination.type.rank, [v.type.element_type for v in [*values, destination]]
    op = linalg.GenericOp(
        [destination.type],
        values,
        [destination],
        [ir.AffineMap.get_identity(rank)] * len(elements),
        ["parallel"] * rank,
    )
    try:
        block = op.regions[0].blocks.append(*elements)
        with ir.InsertionPoint(block):
            element = _as_value(compute(*list(block.arguments)[:-1]))
            if not isinstance(element, ir.Value) or element.type != elements[-1]:
                found = getattr(element, "type", element)
                raise Error(
                    f"error: elementwise must compute {elements[-1]}, not {found}; "
                    "pass element_type to change it"
                )
            linalg.YieldOp([element])
    except BaseException:
        op.operation.erase()  # Without its terminator, it would not even print.
        raise
    return op.result


def _named(name: str, *inputs: Operand) -> ir.Value:
    values = _tensors(name, inputs)
    element = values[0].type.element_type
    if any(value.type.element_type != element for value in values):
        raise Error(f"error: {name} takes tensors of one element type, not {_types(values)}")
    # MLIR aborts on an element type that the op has no meaning for.
    is_integer = isinstance(element, ir.IntegerType) and element.is_signless and element.width > 1
    if not (isinstance(element, ir.FloatType) or (is_integer and name != "exp")):
        raise Error(f"error: {name} is not defined on {element}; use elementwise")
    destination = _empty(values, None)
    op = ir.Operation.create(
        f"linalg.{name}",
        results=[destination.type],
        operands=[*values, destination],
        attributes={"operandSegmentSizes": ir.DenseI32ArrayAttr.get([len(values), 1])},
        regions=1,
    )
    linalg.fill_builtin_region(op.operation)
    return op.result


def _as_value(operand: Operand) -> ir.Value:
    if isinstance(operand, ir.OpView | ir.Operation) and len(operand.results) == 1:
        return operand.result
    return operand


def _tensors(name: str, operands: Sequence[Operand]) -> list[ir.Value]:
    values = [_as_value(operand) for operand in operands]
    types = [value.type if isinstance(value, ir.Value) else None for value in values]
    if not types or not all(isinstance(each, ir.RankedTensorType) for each in types):
        raise Error(f"error: {name} takes ranked tensors, not {_types(values) or 'nothing'}")
    shapes = [value.type.shape for value in values]
    if len(set(map(len, shapes))) > 1 or any(
        len(set(sizes) - {DYNAMIC}) > 1 for sizes in zip(*shapes, strict=True)
    ):
        raise Error(f"error: {name} takes tensors of one shape, not {_types(values)}")
    return values


def _types(values: Sequence[ir.Value]) -> str:
    return " and ".join(str(getattr(value, "type", type(value).__name__)) for value in values)


def _empty(values: Sequence[ir.Value], element_type: ir.Type | None) -> ir.Value:
    sizes = [_size(values, dim) for dim in range(values[0].type.rank)]
    return tensor.EmptyOp(sizes, element_type or values[0].type.element_type).result


def _size(values: Sequence[ir.Value], dim: int) -> int | ir.Value:
    """The size that `values` share along `dim`. Asks for it only if nothing has yet."""
    for value in values:
        if not value.type.is_dynamic_dim(dim):
            return int(value.type.shape[dim])
    for value in values:
        if (size := _known_size(value, dim)) is not None:
            return size
    return tensor.DimOp(values[0], arith.ConstantOp(ir.IndexType.get(), dim)).result


def _known_size(value: ir.Value, dim: int) -> ir.Value | None:
    while True:
        for user, _ in uses_of(value):
            if user.name == "tensor.dim" and constant_of(user.operands[1]) == dim and _sees(user):
                return user.result
        op = defining_op(value)
        if op is not None and op.name == "tensor.empty":
            return op.operands[dynamic_dims(value.type).index(dim)]
        index = None if op is None else destination_index(op, result_number(value))
        if op is None or index is None:
            return None
        value = op.operands[index]


def _sees(op: ir.Operation) -> bool:
    """Whether `op` comes before the insertion point, in its block or one around it."""
    point = ir.InsertionPoint.current
    if point.block == op.block and point.ref_operation is None:
        return True
    holder = ancestor_in(op.block, (point.ref_operation or point.block.owner).operation)
    return holder is not None and holder != op and bool(op.is_before_in_block(holder))
