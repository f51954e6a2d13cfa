"""Keeps a loop's tensor in one buffer when a call updates it.

One-Shot Bufferize wants each iteration to yield the buffer that it received. A callee that updated
its argument did so, but stops once its result has a destination of its own. So the caller copies
the result back:

    %next = call @step(%state)    =>    %new = call @step(%state, %empty)
                                        %next = linalg.copy ins(%new) outs(%state)
"""

from __future__ import annotations

from mlir import ir
from mlir.dialects import linalg

from pydps._mlir.ops import after, defining_op, terminator_of
from pydps._nesting import Nested, unnested
from pydps._stages.tensors import links, ops
from pydps._stages.tensors.functions import Functions, returns_of
from pydps._stages.tensors.signatures import Signature


def copy_results_back(functions: Functions, signatures: list[Signature]) -> None:
    """Runs before any signature changes."""
    buffers = _Buffers(functions)
    updates = [
        (call.results[result], call.operands[argument])
        for signature in signatures
        for result in signature.added
        for call in functions.calls_of(signature.function)
        if (argument := unnested(buffers.argument_behind(signature.function, result))) is not None
        and call.results[result].type == call.operands[argument].type
        and _is_loop_argument(unnested(buffers.first_contents(call.operands[argument])))
    ]
    # Replacing one result changes the operands of later calls, but not the buffers behind them.
    replacements: dict[ir.Value, ir.Value] = {}
    for result, state in updates:
        call = result.owner.operation
        with after(call), call.location:
            copy = linalg.copy(result, outs=[replacements.get(state, state)])
        result.replace_all_uses_except(copy, copy.owner.operation)
        replacements[result] = copy


def _is_loop_argument(value: ir.Value) -> bool:
    return defining_op(value) is None and value.owner.owner.name in ("scf.for", "scf.while")


class _Buffers:
    """Follows tensors back to the start of their buffers, through branches and calls too."""

    def __init__(self, functions: Functions) -> None:
        self._functions = functions
        self._arguments: dict[tuple[ir.Block, int], int | None] = {}
        self._starts: dict[ir.Value, ir.Value] = {}

    def argument_behind(self, function: ir.Operation, result: int) -> Nested[int | None]:
        key = (entry := ops.body(function)), result
        if key not in self._arguments:
            self._arguments[key] = None  # The answer for a recursive call.
            start = yield self._common_start([op.operands[result] for op in returns_of(function)])
            if start in (arguments := list(entry.arguments)):
                self._arguments[key] = arguments.index(start)
        return self._arguments[key]

    def first_contents(self, value: ir.Value) -> Nested[ir.Value]:
        if value not in self._starts:
            earlier = yield self._earlier_contents(value)
            self._starts[value] = value if earlier is None else (yield self.first_contents(earlier))
        return self._starts[value]

    def _earlier_contents(self, value: ir.Value) -> Nested[ir.Value | None]:
        if (op := defining_op(value)) is None:
            return None
        result = ops.result_number(value)
        index = 0 if op.name in ops.RESHAPE_OPS else links.destination_index(op, result)
        if op.name == "scf.if":
            ends = [terminator_of(region.blocks[0]) for region in op.regions]
            return (yield self._common_start([end.operands[result] for end in ends]))
        if op.name == "func.call" and (callee := self._functions.callee_of(op)) is not None:
            index = yield self.argument_behind(callee, result)
        elif op.name == "scf.while" and result < len(op.operands):
            index = result
        return None if index is None else op.operands[index]

    def _common_start(self, values: list[ir.Value]) -> Nested[ir.Value | None]:
        starts = set()
        for value in values:
            starts.add((yield self.first_contents(value)))
        return starts.pop() if len(starts) == 1 else None
