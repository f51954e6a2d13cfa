"""Creates, replaces and rebuilds ops through the generic API."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from mlir import ir

from pydps._mlir.ops import (
    DYNAMIC,
    PLACEHOLDER,
    attributes_of,
    body,
    defining_op,
    is_tensor,
    ops_in,
)


def after(op: ir.Operation) -> ir.InsertionPoint:
    return ir.InsertionPoint.after(op)


def after_definition(value: ir.Value) -> ir.InsertionPoint:
    op = defining_op(value)
    return ir.InsertionPoint.at_block_begin(value.owner) if op is None else after(op)


def integer(number: int) -> ir.Attribute:
    return ir.IntegerAttr.get(ir.IntegerType.get_signless(64), number)


class Builder:
    """Creates ops, in order, at one place and with one source location."""

    def __init__(self, point: ir.InsertionPoint, location: ir.Location) -> None:
        self._point = point
        self._location = location

    @staticmethod
    def before(op: ir.Operation) -> Builder:
        return Builder(ir.InsertionPoint(op), op.location)

    @staticmethod
    def after(op: ir.Operation) -> Builder:
        return Builder(after(op), op.location)

    @staticmethod
    def in_new_block(
        region: ir.Region, types: Sequence[ir.Type] = ()
    ) -> tuple[Builder, list[ir.Value]]:
        """Add a block to `region`. Gives a builder for it, and its arguments."""
        location = region.owner.operation.location
        block = region.blocks.append(*types, arg_locs=[location] * len(types))
        return Builder(ir.InsertionPoint(block), location), list(block.arguments)

    def op(
        self,
        name: str,
        operands: Sequence[ir.Value] = (),
        results: Sequence[ir.Type] = (),
        attributes: Mapping[str, ir.Attribute] | None = None,
        *,
        regions: int = 0,
        successors: Sequence[ir.Block] | None = None,
    ) -> ir.Operation:
        return ir.Operation.create(
            name,
            results=list(results),
            operands=list(operands),
            attributes=dict(attributes or {}),
            successors=successors,
            regions=regions,
            loc=self._location,
            ip=self._point,
        ).operation

    def value(
        self,
        name: str,
        operands: Sequence[ir.Value],
        result: ir.Type,
        /,
        **attributes: ir.Attribute,
    ) -> ir.Value:
        return self.op(name, operands, [result], attributes).result

    def clone(self, op: ir.Operation) -> ir.Operation:
        return op.clone(self._point).operation

    def index(self, number: int) -> ir.Value:
        index = ir.IndexType.get()
        return self.value("arith.constant", [], index, value=ir.IntegerAttr.get(index, number))

    def all_of(self, comparisons: Iterable[tuple[ir.Value, int, ir.Value]]) -> ir.Value:
        """Whether each holds. The number between its two sides is a predicate of `arith.cmpi`."""
        bit = ir.IntegerType.get_signless(1)
        result = self.value("arith.constant", [], bit, value=ir.BoolAttr.get(True))
        for left, predicate, right in comparisons:
            holds = self.value("arith.cmpi", [left, right], bit, predicate=integer(predicate))
            result = self.value("arith.andi", [result, holds], bit)
        return result

    def dim(self, shaped: ir.Value, axis: int) -> ir.Value:
        name = "tensor.dim" if is_tensor(shaped.type) else "memref.dim"
        return self.value(name, [shaped, self.index(axis)], ir.IndexType.get())

    def dynamic_sizes(self, shaped: ir.Value, like: ir.Type | None = None) -> list[ir.Value]:
        """The size of `shaped` along each axis that `like`, or else its own type, leaves open."""
        shape = (like or shaped.type).shape
        return [self.dim(shaped, axis) for axis, size in enumerate(shape) if size == DYNAMIC]

    def alloc(
        self,
        type_: ir.Type,
        sizes: Sequence[ir.Value] = (),
        symbols: Sequence[ir.Value] = (),
        *,
        name: str = "memref.alloc",
        **attributes: ir.Attribute,
    ) -> ir.Value:
        attributes["operandSegmentSizes"] = ir.DenseI32ArrayAttr.get([len(sizes), len(symbols)])
        return self.value(name, [*sizes, *symbols], type_, **attributes)

    def fill(self, value: ir.Value, target: ir.Value) -> ir.Operation:
        """A `linalg.fill` of a tensor or a buffer."""
        return self._passing_on("linalg.fill", value, target, value.type)

    def copy(self, source: ir.Value, target: ir.Value) -> ir.Operation:
        return self.op("memref.copy", [source, target])

    def copy_by_loops(self, source: ir.Value, target: ir.Value) -> ir.Operation:
        return self._passing_on("linalg.copy", source, target, source.type.element_type)

    def _passing_on(
        self, name: str, source: ir.Value, target: ir.Value, element: ir.Type
    ) -> ir.Operation:
        """A named linalg op whose body yields its input."""
        results = [target.type] if is_tensor(target.type) else []
        segments = {"operandSegmentSizes": ir.DenseI32ArrayAttr.get([1, 1])}
        op = self.op(name, [source, target], results, segments, regions=1)
        inside, (given, _) = Builder.in_new_block(op.regions[0], [element] * 2)
        inside.op("linalg.yield", [given])
        return op

    def dealloc(self, buffer: ir.Value) -> ir.Operation:
        return self.op("memref.dealloc", [buffer])

    def placeholder(self, type_: ir.Type, *operands: ir.Value) -> ir.Operation:
        return self.op(PLACEHOLDER, operands, [type_])

    def cast(self, buffer: ir.Value, type_: ir.Type) -> ir.Value:
        return buffer if buffer.type == type_ else self.value("memref.cast", [buffer], type_)


def replace_op(op: ir.Operation, value: ir.Value) -> None:
    """Replace the one result of `op` by `value`, and erase `op`."""
    op.result.replace_all_uses_with(value)
    op.erase()


def rebuild(
    op: ir.Operation,
    operands: Sequence[ir.Value],
    kept_results: Iterable[int],
    **changed_attributes: ir.Attribute,
) -> ir.Operation:
    """Replace `op` by one with other operands and fewer results. Its regions move over."""
    results = [op.results[index] for index in kept_results]
    new = Builder.before(op).op(
        op.name,
        operands,
        [result.type for result in results],
        attributes_of(op) | changed_attributes,
        regions=len(op.regions),
        successors=list(op.successors) or None,
    )
    for old_region, new_region in zip(op.regions, new.regions, strict=True):
        for block in list(old_region.blocks):
            block.append_to(new_region)
    for old_result, new_result in zip(results, new.results, strict=True):
        old_result.replace_all_uses_with(new_result)
    op.erase()
    return new


def clone_of(module: ir.Operation) -> ir.Module:
    """A module that holds a clone of `module`. They share the weights, which are attributes.

    The interpreter's bindings would destroy a payload that has no holder.
    """
    holder = ir.Module.create(module.location)
    module.clone(ir.InsertionPoint(holder.body))
    return holder


def swap_contents(first: ir.Operation, second: ir.Operation) -> None:
    """Exchange the ops of two modules. None is erased, so no Python object dangles."""
    first_ops = ops_in(body(first))
    for op in ops_in(body(second)):
        body(first).append(op)
    for op in first_ops:
        body(second).append(op)
