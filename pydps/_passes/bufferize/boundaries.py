"""Turns the tensors that cross functions, calls, branches and loops into buffers.

One-Shot Bufferize could do it, but it would overwrite arguments, refuse recursion, and take time
that is exponential in a chain of branches. Here whoever receives a tensor gets a buffer and a
`to_tensor`, whoever sends one gets a `to_buffer`, and One-Shot sees only what lies between them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.ops.annotations import (
    DONATED,
    LEFT_ON_TENSORS,
    PASSED_THROUGH,
    READ_ONLY,
    SCRATCH,
    WAS_TENSOR,
)
from pydps._analysis.ops.bufferizable import is_bufferizable
from pydps._analysis.ops.chains import makes_new_buffer, origin_of, viewed
from pydps._analysis.ops.forms import Form, Forms
from pydps._analysis.ops.tensor_values import TO_BUFFER, TO_TENSOR, is_last_use, is_undefined
from pydps._analysis.program import Program
from pydps._convention import Parameter
from pydps._mlir.building import Builder, after_definition, replace_op
from pydps._mlir.joins import Edge, Join, block_joins, isolate_edges, joins_of
from pydps._mlir.layouts import Layout, memory_space_of
from pydps._mlir.ops import blocks_of, defining_op, is_tensor
from pydps._passes.edits.annotate import promise_free
from pydps._passes.edits.new_buffers import copy_as
from pydps._passes.edits.signatures import change_signature


class Request(NamedTuple):
    """A `to_buffer` whose operand is hidden from One-Shot, which would cast where it must copy."""

    to_buffer: ir.Operation
    # Whoever gets the buffer may overwrite or free it, so it must be a copy.
    is_given_away: bool


class Boundaries:
    def __init__(self, program: Program) -> None:
        # The tensor arguments that each function may free, or have a callee free.
        self._freed: dict[Function, set[int]] = defaultdict(set)
        for function in program.callees_first:
            self._freed[function] = _freed_arguments(
                function, program.ops_of(function), self._freed
            )
        self._requests: list[Request] = []

    def convert(
        self, function: Function, ops: Sequence[ir.Operation], joins: list[Join], forms: Forms
    ) -> None:
        if not function.has(LEFT_ON_TENSORS):
            self._convert_regions(function, joins, forms)
        for op in ops:
            if op.name == TO_BUFFER and not function.has(LEFT_ON_TENSORS):
                self._request(op, is_given_away=_may_be_written(op))
            elif (callee := function.callee_of(op)) and not callee.keeps_its_tensors:
                self._convert_call(op, callee)
        if not function.has(LEFT_ON_TENSORS):
            for op in [op for op in ops if op.name in ("func.func", "scf.execute_region")]:
                self._convert_blocks(op)
        if not function.has_fixed_signature:
            self._convert_signature(function)

    def _convert_signature(self, function: Function) -> None:
        old, arguments = function.signature, function.arguments
        passed = function.arguments_by_result(PASSED_THROUGH)
        results = _on_buffers(old.results, lambda _: WAS_TENSOR)
        for argument in reversed(arguments):
            _receive(argument, function.op.location)
        for end in function.returns:
            for number in results:
                if number in passed:
                    end.operands[number] = arguments[passed[number]]
                else:
                    self._send(end, number, is_given_away=True)
        inputs = {n: replace(each, type=arguments[n].type) for n, each in enumerate(old.arguments)}
        change_signature(function, old.with_changes(inputs, results))

    def _convert_call(self, call: ir.Operation, callee: Function) -> None:
        passed = callee.arguments_by_result(PASSED_THROUGH)
        for result, argument in passed.items():
            call.results[result].replace_all_uses_with(call.operands[argument])
        overwritten = {*callee.signature.arguments_with(SCRATCH)}
        overwritten.update(callee.arguments_by_result(DONATED).values())
        for number in range(len(call.operands)):
            is_freed = number in self._freed[callee] and not _is_spare(call, number)
            self._send(call, number, is_given_away=number in overwritten or is_freed)
        for number, result in enumerate(call.results):
            if is_tensor(result.type) and number not in passed:
                promise_free(result)
            _receive(result, call.location)

    def _convert_regions(self, function: Function, joins: list[Join], forms: Forms) -> None:
        of_tensors = [
            (join, forms.of(join.receivers[0]))
            for join in joins
            if is_tensor(join.receivers[0].type) and join.edges and join.edges[0].successor is None
        ]
        sent = [
            (edge, form, _needs_own_buffer(function, edge))
            for join, form in of_tensors
            for edge in join.edges
        ]
        for edge, form, needs_own_buffer in sent:
            self._send(edge.op, edge.operand, is_given_away=needs_own_buffer, form=form)
        for join, form in of_tensors:
            for receiver in join.receivers:
                _receive(receiver, receiver.location, form)

    def _convert_blocks(self, op: ir.Operation) -> None:
        def tensor_joins() -> list[Join]:
            return [j for j in block_joins(blocks_of(op)) if is_tensor(j.receivers[0].type)]

        # A copy belongs to one edge, not to every way out of its block.
        isolate_edges(edge for join in tensor_joins() for edge in join.edges)
        for join in tensor_joins():
            for edge in join.edges:
                self._send(edge.op, edge.operand, is_given_away=True)
            _receive(join.receivers[0], join.receivers[0].location)

    def _send(
        self, op: ir.Operation, number: int, *, is_given_away: bool, form: Form | None = None
    ) -> None:
        tensor = op.operands[number]
        if is_tensor(tensor.type):
            wanted, read_only = (form or Form()).as_type(tensor.type), ir.UnitAttr.get()
            to_buffer = Builder.before(op).op(
                TO_BUFFER, [tensor], [wanted], {"read_only": read_only}
            )
            op.operands[number] = to_buffer.result
            self._request(to_buffer, is_given_away=is_given_away)

    def _request(self, to_buffer: ir.Operation, *, is_given_away: bool) -> None:
        tensor = to_buffer.operands[0]
        to_buffer.operands[0] = Builder.before(to_buffer).placeholder(tensor.type, tensor).result
        self._requests.append(Request(to_buffer, is_given_away))

    def resolve(self) -> None:
        """After One-Shot, give each request the buffer that its tensor has got, or a copy."""
        for to_buffer, is_given_away in self._requests:
            fence = to_buffer.operands[0].owner.operation
            to_buffer.operands[0] = tensor = fence.operands[0]
            fence.erase()
            wrapper, wanted = defining_op(tensor), to_buffer.result.type
            builder = Builder.before(to_buffer)
            if wrapper is not None and wrapper.name == TO_TENSOR:
                buffer = _uncast(wrapper.operands[0])
            elif is_given_away:
                buffer = builder.clone(to_buffer).result
            else:
                continue
            if wanted.has_rank and (is_given_away or not _can_be_cast(buffer.type, wanted)):
                buffer = copy_as(builder, buffer, wanted)
            elif buffer.type.has_rank and not wanted.has_rank:
                ranked = ir.MemRefType.get(
                    buffer.type.shape, wanted.element_type, None, wanted.memory_space
                )
                if is_given_away or memory_space_of(buffer.type) != memory_space_of(wanted):
                    buffer = copy_as(builder, buffer, ranked)
            replace_op(to_buffer, builder.cast(buffer, wanted))


def convert_declaration(declaration: Function) -> None:
    """Its tensors are only read, as everywhere, unless `bufferization.access` says otherwise."""

    def role_of(argument: Parameter) -> str:
        access = getattr(argument.tags.get("bufferization.access"), "value", "read")
        return READ_ONLY if access == "read" else SCRATCH

    old = declaration.signature
    results = _on_buffers(old.results, lambda _: WAS_TENSOR)
    change_signature(declaration, old.with_changes(_on_buffers(old.arguments, role_of), results))


def _on_buffers(
    parameters: Iterable[Parameter], annotation: Callable[[Parameter], str]
) -> dict[int, Parameter]:
    return {
        number: Parameter(
            Form().as_type(each.type), {**each.tags, annotation(each): ir.UnitAttr.get()}
        )
        for number, each in enumerate(parameters)
        if is_tensor(each.type)
    }


def _receive(value: ir.Value, location: ir.Location, form: Form | None = None) -> None:
    tensor_type = value.type
    if is_tensor(tensor_type):
        value.set_type((form or Form()).as_type(tensor_type))
        builder = Builder(after_definition(value), location)
        wrapper = builder.op(TO_TENSOR, [value], [tensor_type], {"restrict": ir.UnitAttr.get()})
        value.replace_all_uses_except(wrapper.result, wrapper)


def _is_spare(call: ir.Operation, number: int) -> bool:
    """Whether the operand's buffer is of no further use here, or came from outside to be freed."""
    tensor = call.operands[number]
    maker = defining_op(tensor)
    is_wrapped = maker is not None and maker.name == TO_TENSOR
    buffer = maker.operands[0] if maker is not None and is_wrapped else tensor
    if (source := defining_op(buffer)) is None:
        return bool(buffer.owner.owner.operation.name == "func.func")
    is_own = not joins_of(source) if is_wrapped else makes_new_buffer(tensor)
    return is_own and is_last_use(call, tensor)


def _freed_arguments(
    function: Function, ops: Iterable[ir.Operation], known: Mapping[Function, set[int]]
) -> set[int]:
    origins = set()
    for op in ops:
        if op.name == "bufferization.dealloc_tensor":
            origins.add(origin_of(op.operands[0]))
        elif callee := function.callee_of(op):
            origins.update(origin_of(op.operands[number]) for number in known.get(callee, ()))
    return {number for number, argument in enumerate(function.arguments) if argument in origins}


def _may_be_written(to_buffer: ir.Operation) -> bool:
    """Whether a write through the buffer could change a tensor that must keep its value."""
    tensor, maker = to_buffer.operands[0], defining_op(to_buffer.operands[0])
    is_lent = maker is not None and maker.name == TO_TENSOR and "writable" in maker.attributes
    return not ("read_only" in to_buffer.attributes or is_lent or is_undefined(tensor))


def _needs_own_buffer(function: Function, edge: Edge) -> bool:
    """Whether the tensor should be copied before it goes along the edge."""
    maker = defining_op(viewed(edge.value))
    if maker is None or not edge.value.type.has_rank:
        return False
    # In a chain of joins, each could be the buffer of any before it, and the model would be
    # quadratic. The copy cuts the chain, and goes once the joins have buffers of their own.
    is_chained = bool(joins_of(maker)) and (maker.block != edge.op.block or edge.is_initial)
    # An op that stays on tensors may pass on its operand's buffer, which must die in its scope.
    callee = function.callee_of(maker)
    return is_chained or (callee.keeps_its_tensors if callee else not is_bufferizable(maker))


def _uncast(buffer: ir.Value) -> ir.Value:
    op = defining_op(buffer)
    is_cast = op is not None and op.name == "memref.cast" and op.operands[0].type.has_rank
    return op.operands[0] if op is not None and is_cast else buffer


def _can_be_cast(given: ir.Type, wanted: ir.Type) -> bool:
    have, want = Layout.of(given), Layout.of(wanted)
    fits = given == wanted or bool(have and want and have.implies(want))
    return fits and memory_space_of(given) == memory_space_of(wanted)
