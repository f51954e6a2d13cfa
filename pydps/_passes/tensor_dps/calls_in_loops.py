"""Keeps a loop's tensor in one buffer when a call updates it.

One-Shot Bufferize wants each iteration to yield the buffer that it received. A callee that updated
its argument did so, but stops once its result has a destination of its own. So the caller copies
the result back:

    %next = call @step(%state)    =>    %new = call @step(%state, %empty)
                                        %next = linalg.copy ins(%new) outs(%state)
"""

from collections.abc import Iterable

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.ops.chains import destination_index
from pydps._analysis.ops.tensor_values import RESHAPE_OPS
from pydps._analysis.program import Program
from pydps._mlir.building import after
from pydps._mlir.ops import blocks_of, defining_op, result_number, terminator_of
from pydps._nesting import Nested, unnested


def copy_results_back(program: Program, results: Iterable[ir.Value]) -> None:
    """Add the copies, before these results of calls get a destination."""
    from mlir.dialects import linalg  # It takes long to load.

    buffers, updates = _Buffers(program), []
    for result in results:
        state = unnested(buffers.earlier_contents(result))
        is_update = state is not None and state.type == result.type
        if is_update and _is_loop_argument(unnested(buffers.first_contents(state))):
            updates.append((result, state))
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

    def __init__(self, program: Program) -> None:
        self._program = program
        self._arguments: dict[tuple[Function, int], int | None] = {}
        self._starts: dict[ir.Value, ir.Value] = {}

    def first_contents(self, value: ir.Value) -> Nested[ir.Value]:
        if value not in self._starts:
            earlier = yield self.earlier_contents(value)
            start = value if earlier is None else (yield self.first_contents(earlier))
            self._starts[value] = start
        return self._starts[value]

    def earlier_contents(self, value: ir.Value) -> Nested[ir.Value | None]:
        if (op := defining_op(value)) is None:
            return None
        result = result_number(value)
        index = 0 if op.name in RESHAPE_OPS else destination_index(op, result)
        if op.name == "scf.if":
            return (yield self._common_start(map(terminator_of, blocks_of(op)), result))
        if (callee := self._program.callee_of(op)) and callee.has_body:
            index = yield self._argument_behind(callee, result)
        elif op.name == "scf.while" and result < len(op.operands):
            index = result
        return None if index is None else op.operands[index]

    def _argument_behind(self, function: Function, result: int) -> Nested[int | None]:
        if (key := (function, result)) not in self._arguments:
            self._arguments[key] = None  # The answer for a recursive call.
            start = yield self._common_start(function.returns, result)
            if start in (arguments := function.arguments):
                self._arguments[key] = arguments.index(start)
        return self._arguments[key]

    def _common_start(self, ends: Iterable[ir.Operation], number: int) -> Nested[ir.Value | None]:
        starts = set()
        for end in ends:
            starts.add((yield self.first_contents(end.operands[number])))
        return starts.pop() if len(starts) == 1 else None
