"""The sizes of tensors as expressions of a function's arguments, which a caller can evaluate."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from mlir import ir

from pydps._mlir.ops import attributes_of, defining_op, nested_ops, terminator_of
from pydps._stages.tensors import ops
from pydps._stages.tensors.links import destination_index

# Their dynamic sizes are their last operands, in order.
_SIZED_BY_OPERANDS = ("tensor.empty", "tensor.generate", "tensor.splat")


@dataclass(frozen=True, eq=False)
class Size:
    """An op applied to other sizes, or else argument `position`. Equal sizes are one object."""

    name: str | None
    position: int
    type: ir.Type
    attributes: tuple[tuple[str, ir.Attribute], ...]
    operands: tuple[Size, ...]


class Sizes:
    """Valid while no op is erased. `callee_of` gives the function that a call names, if known."""

    def __init__(self, callee_of: Callable[[ir.Operation], ir.Operation | None]) -> None:
        self._callee_of = callee_of
        self._interned: dict[tuple[Any, ...], Size] = {}
        self._known: dict[tuple[ir.Value, int | None], Size | None] = {}
        self._scanned: set[ir.Block] = set()

    def of_result(self, function: ir.Operation, result: int, dim: int | None) -> Size | None:
        """A size of a result, or without `dim` its value, if all returns agree on it."""
        self.scan(function)
        exits = (terminator_of(block) for block in function.regions[0].blocks)
        returned = [op.operands[result] for op in exits if op.name == "func.return"]
        return self._common(returned, dim)

    def scan(self, function: ir.Operation) -> None:
        """Work forwards, so that the recursion in `of` stays shallow on long programs."""
        if ops.body(function) in self._scanned:
            return
        self._scanned.add(ops.body(function))
        for op in nested_ops(function):
            for result in op.results:
                if ops.is_ranked_tensor(result):
                    for dim in ops.dynamic_dims(result.type):
                        self.of(result, dim)
                elif isinstance(result.type, ir.IndexType):
                    self.of(result, None)

    def of(self, value: ir.Value, dim: int | None) -> Size | None:
        """A size of a shaped value, or without `dim` a scalar's value."""
        key = value, dim
        if key not in self._known:
            self._known[key] = None  # What a recursive function sees of itself.
            self._known[key] = self._scalar(value) if dim is None else self._dim(value, dim)
        return self._known[key]

    def _scalar(self, value: ir.Value) -> Size | None:
        op = defining_op(value)
        if isinstance(value.type, ir.ShapedType):
            return None
        if op is None:
            return self._argument(value)
        if op.name in ops.DIM_OPS:
            dim = _constant_of(self.of(op.operands[1], None))
            return None if dim is None else self.of(op.operands[0], dim)
        if op.name == "func.call":
            return self._through_call(op, value, None)
        computes = op.name.startswith("arith.") or op.name in ("affine.apply", "affine.min")
        if not computes or len(op.results) != 1:
            return None
        operands = [self.of(operand, None) for operand in op.operands]
        return self._apply(op.name, value.type, tuple(attributes_of(op).items()), operands)

    def _dim(self, value: ir.Value, dim: int) -> Size | None:
        shaped = value.type
        if not isinstance(shaped, ir.RankedTensorType | ir.MemRefType):
            return None
        if not 0 <= dim < shaped.rank:
            return None
        if not shaped.is_dynamic_dim(dim):
            return self._constant(shaped.shape[dim])
        op = defining_op(value)
        if op is None:
            return self._dim_of_argument(value, dim)
        from_end = ops.dynamic_dims(shaped).index(dim) - len(ops.dynamic_dims(shaped))
        result = ops.result_number(value)
        if op.name in _SIZED_BY_OPERANDS:
            return self.of(op.operands[from_end], None)
        if op.name in ("tensor.cast", "bufferization.to_tensor"):
            return self.of(op.operands[0], dim)
        if op.name == "tensor.extract_slice":
            strides = op.attributes["operandSegmentSizes"][3]
            return self.of(op.operands[from_end - strides], None)
        if op.name == "tensor.expand_shape":
            return self._dim_of_expansion(op, dim)
        if op.name == "tensor.collapse_shape":
            group = op.attributes["reassociation"][dim]
            product, *factors = (self.of(op.operands[0], each.value) for each in group)
            for factor in factors:
                product = self._apply("arith.muli", ir.IndexType.get(), (), [product, factor])
            return product
        if op.name == "func.call":
            return self._through_call(op, value, dim)
        if op.name == "arith.select":
            return self._common(list(op.operands)[1:], dim)
        if op.name == "scf.if":
            yields = (terminator_of(region.blocks[0]) for region in op.regions)
            return self._common([each.operands[result] for each in yields], dim)
        if op.name == "scf.for":
            return self.of(ops.body(op).arguments[result + 1], dim)
        index = destination_index(op, result)
        return None if index is None else self.of(op.operands[index], dim)

    def _dim_of_argument(self, value: ir.Value, dim: int) -> Size | None:
        holder = value.owner.owner.operation
        if holder.name != "scf.for":
            operands = [self._argument(value), self._constant(dim)]
            name = "tensor.dim" if ops.is_ranked_tensor(value) else "memref.dim"
            return self._apply(name, ir.IndexType.get(), (), operands)
        # By induction: suppose that the size is the initial one, and see whether the body keeps it.
        result = ir.BlockArgument(value).arg_number - 1
        initial = self.of(holder.operands[result - len(holder.results)], dim)
        self._known[value, dim] = initial
        known_before = len(self._known)
        if self.of(terminator_of(value.owner).operands[result], dim) is initial:
            return initial
        while len(self._known) > known_before:
            self._known.popitem()
        return None

    def _dim_of_expansion(self, op: ir.Operation, dim: int) -> Size | None:
        sizes = list(op.attributes["static_output_shape"])
        if not ir.ShapedType.is_dynamic_size(sizes[dim]):
            return self._constant(sizes[dim])
        return self.of(op.operands[1 + sizes[:dim].count(sizes[dim])], None)

    def _through_call(self, call: ir.Operation, value: ir.Value, dim: int | None) -> Size | None:
        callee = self._callee_of(call)
        size = None if callee is None else self.of_result(callee, ops.result_number(value), dim)
        translated: dict[Size, Size | None] = {}

        def translate(size: Size) -> Size | None:
            if size.name is None:
                return self.of(call.operands[size.position], None)
            if size.name in ops.DIM_OPS:
                source, index = size.operands
                return self.of(call.operands[source.position], _constant_of(index))
            if size not in translated:
                operands = [translate(operand) for operand in size.operands]
                translated[size] = self._apply(size.name, size.type, size.attributes, operands)
            return translated[size]

        return size and translate(size)

    def _common(self, values: Sequence[ir.Value], dim: int | None) -> Size | None:
        sizes = {self.of(value, dim) for value in values}
        return sizes.pop() if len(sizes) == 1 else None

    def _argument(self, value: ir.Value) -> Size | None:
        holder = value.owner.owner.operation
        if holder.name != "func.func" or ops.body(holder) != value.owner:
            return None
        return self._intern(None, ir.BlockArgument(value).arg_number, value.type, (), ())

    def _constant(self, number: int) -> Size:
        index = ir.IndexType.get()
        value = ir.IntegerAttr.get(index, number)
        return self._intern("arith.constant", 0, index, (("value", value),), ())

    def _apply(
        self,
        name: str,
        result: ir.Type,
        attributes: tuple[tuple[str, ir.Attribute], ...],
        operands: Sequence[Size | None],
    ) -> Size | None:
        if None in operands:
            return None
        return self._intern(name, 0, result, attributes, tuple(operands))

    def _intern(self, *fields: Any) -> Size:
        return self._interned.setdefault(fields, Size(*fields))


def evaluate(
    sizes: Sequence[Size], arguments: Sequence[ir.Value], before: ir.Operation
) -> list[ir.Value]:
    """Build the ops that compute `sizes` from a function's `arguments`."""
    built: dict[Size, ir.Value] = {}
    pending = list(reversed(sizes))
    while pending:
        size = pending.pop()
        if size in built:
            continue
        if missing := [operand for operand in size.operands if operand not in built]:
            pending += [size, *reversed(missing)]
        elif size.name is None:
            built[size] = arguments[size.position]
        else:
            operands = [built[operand] for operand in size.operands]
            built[size] = ops.create(size.name, before, operands, size.type, dict(size.attributes))
    return [built[size] for size in sizes]


def _constant_of(size: Size | None) -> int | None:
    if size is None or size.name != "arith.constant":
        return None
    return int(dict(size.attributes)["value"].value)
