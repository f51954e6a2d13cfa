"""Turns the tensors that cross functions, calls and blocks into buffers.

One-Shot Bufferize could do it, but it would overwrite arguments, guess at aliasing across calls
and refuse recursion. Here each side gets a `to_tensor` or a `to_buffer`, and One-Shot sees only
what lies between them.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mlir import ir

from pydps._analysis.functions import Function
from pydps._analysis.ledger import Ledger
from pydps._mlir.joins import Join, block_joins, isolate_edges
from pydps._mlir.layouts import Layout, memory_space_of, plain_type, static
from pydps._mlir.ops import (
    Builder,
    after,
    after_definition,
    blocks_of,
    defining_op,
    is_tensor,
    terminator_of,
)
from pydps._stages.buffers import snapshot
from pydps._stages.signatures import set_signature
from pydps._stages.survey import TO_BUFFER, TO_TENSOR
from pydps._stages.tensors.links import origin_of


class Request(NamedTuple):
    """A placeholder for a tensor's buffer, whose layout only One-Shot will tell."""

    placeholder: ir.Operation
    # Whoever gets the buffer owns it, and may overwrite it.
    is_given_away: bool


def buffer_type(type_: ir.Type) -> ir.Type:
    if isinstance(type_, ir.UnrankedTensorType):
        return ir.UnrankedMemRefType.get(type_.element_type, None)
    return plain_type(type_) if is_tensor(type_) else type_


def _any_layout(type_: ir.Type) -> ir.Type:
    """Asked for the identity layout, One-Shot would cast a window with dynamic rows to it."""
    shape = tuple(map(static, type_.shape))
    return Layout(shape, (None,) * len(shape), None).as_type(type_)


class Boundaries:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._requests: list[Request] = []
        self._may_have_spaces = False

    def convert(self, function: Function, ops: Sequence[ir.Operation]) -> None:
        self._may_have_spaces = any(
            op.name in (TO_TENSOR, "bufferization.alloc_tensor") for op in ops
        )
        for op in ops:
            if op.name == TO_BUFFER and not function.is_left_on_tensors:
                self._loosen(op)
            elif op.name == "func.call":
                callee = function.callee_of(op)
                if callee and not callee.has_fixed_signature:
                    self._convert_call(op, callee)
        if not function.is_left_on_tensors:
            self._convert_blocks(function.op)
        if not function.has_fixed_signature:
            self._convert_signature(function)

    def _convert_signature(self, function: Function) -> None:
        results = function.result_types
        function.tensor_results = {n for n, type_ in enumerate(results) if is_tensor(type_)}
        arguments = function.arguments
        for argument in reversed(arguments):
            self._receive(argument, function.op.location, is_owned=False)
        for end in map(terminator_of, blocks_of(function.op)):
            for number in sorted(function.tensor_results) if end.name == "func.return" else ():
                if number in function.passed_through:
                    end.operands[number] = arguments[function.passed_through[number]]
                else:
                    self._send(end, number, is_given_away=True)
        tags = function.argument_attributes(), function.result_attributes()
        set_signature(function, [buffer_type(type_) for type_ in results], *tags)

    def _convert_call(self, call: ir.Operation, callee: Function) -> None:
        for result, argument in callee.passed_through.items():
            call.results[result].replace_all_uses_with(call.operands[argument])
        overwritten = callee.clobberable | set(callee.donations.values())
        for number in range(len(call.operands)):
            self._send(call, number, is_given_away=number in overwritten)
        for number, result in enumerate(call.results):
            if is_tensor(result.type) and number not in callee.passed_through:
                self._ledger.owed_frees.add(result)
            self._receive(result, call.location, is_owned=True)

    def _convert_blocks(self, function: ir.Operation) -> None:
        def tensor_joins() -> list[Join]:
            return [j for j in block_joins(blocks_of(function)) if is_tensor(j.receivers[0].type)]

        # A copy belongs to one edge, not to every way out of its block.
        isolate_edges(edge for join in tensor_joins() for edge in join.edges)
        for join in tensor_joins():
            for edge in join.edges:
                self._send(edge.op, edge.operand, is_given_away=True)
            self._receive(join.receivers[0], join.receivers[0].location, is_owned=True)

    @staticmethod
    def _receive(value: ir.Value, location: ir.Location, *, is_owned: bool) -> None:
        tensor_type = value.type
        if is_tensor(tensor_type):
            value.set_type(buffer_type(tensor_type))
            flags = dict.fromkeys(["restrict", "writable"][: 1 + is_owned], ir.UnitAttr.get())
            builder = Builder(after_definition(value), location)
            wrapper = builder.op(TO_TENSOR, [value], [tensor_type], flags)
            value.replace_all_uses_except(wrapper.result, wrapper)

    def _send(self, op: ir.Operation, number: int, *, is_given_away: bool) -> None:
        tensor, builder = op.operands[number], Builder.before(op)
        if not is_tensor(tensor.type):
            return
        wanted = buffer_type(tensor.type)
        if tensor.type.has_rank:
            wanted_there = ir.MemRefType.get(
                wanted.shape, wanted.element_type, None, self._space_of(tensor)
            )
            buffer = builder.value(
                TO_BUFFER, [tensor], _any_layout(wanted_there), read_only=ir.UnitAttr.get()
            )
            self._requests.append(Request(builder.placeholder(wanted, buffer), is_given_away))
            op.operands[number] = self._requests[-1].placeholder.result
        else:
            op.operands[number] = builder.value(
                TO_BUFFER, [tensor], wanted, read_only=ir.UnitAttr.get()
            )

    def _loosen(self, to_buffer: ir.Operation) -> None:
        buffer = to_buffer.result
        layout = Layout.of(buffer.type)
        if layout and layout.plain and None in layout.strides:
            placeholder = Builder(after(to_buffer), to_buffer.location).placeholder(
                buffer.type, buffer
            )
            buffer.replace_all_uses_except(placeholder.result, placeholder)
            buffer.set_type(_any_layout(buffer.type))
            self._requests.append(Request(placeholder, is_given_away=False))

    def _space_of(self, tensor: ir.Value) -> ir.Attribute | None:
        """The memory space of the buffer that the tensor's chain starts in."""
        op = defining_op(origin_of(tensor)) if self._may_have_spaces else None
        if op is None:
            return None
        return (
            op.operands[0].type.memory_space
            if op.name == TO_TENSOR
            else op.attributes.get("memory_space")
        )

    def resolve(self) -> None:
        """After One-Shot, put real buffers in the place of the placeholders."""
        for placeholder, is_given_away in self._requests:
            buffer, wanted = placeholder.operands[0], placeholder.result.type
            source, builder = defining_op(buffer), Builder.before(placeholder)
            if source is not None and source.name == TO_BUFFER and len(list(buffer.uses)) == 1:
                buffer.set_type(wanted)
            elif source is not None and source.name == "memref.cast":
                buffer = source.operands[0] if source.operands[0].type.has_rank else buffer
            layout = Layout.of(buffer.type)
            is_plain = (
                layout
                and layout.is_dense
                and memory_space_of(buffer.type) == memory_space_of(wanted)
            )
            if is_given_away or not is_plain:
                buffer = snapshot(self._ledger, builder, buffer, wanted)
            placeholder.result.replace_all_uses_with(builder.cast(buffer, wanted))
            placeholder.erase()
