"""Forbids One-Shot Bufferize to overwrite the arguments of public functions, which it would."""

from mlir import ir

from pydps._analysis.ops.chains import (
    MATERIALIZE,
    VIEW_OPS,
    destination_index,
    is_destination,
    may_lose_elements,
)
from pydps._analysis.ops.tensor_values import data_uses, is_ranked_tensor
from pydps._convention import WRITABLE
from pydps._mlir.building import Builder
from pydps._mlir.ops import outermost
from pydps._passes.edits.new_buffers import tensor_copy
from pydps._passes.edits.signatures import write_signature
from pydps._passes.run import Run

_READING_OPS = ("tensor.extract", "tensor.rank", "vector.transfer_read")
_PASSING_ON = ("scf.", "cf.", "func.call", "arith.select")


def protect_arguments(run: Run) -> bool:
    program = run.program
    writing_parts = program.and_their_callers(
        each for each in program.defined if any(map(may_lose_elements, program.ops_of(each)))
    )
    for function in (each for each in program.defined if each.is_public):
        signature, protected = function.signature, {}
        for number, value in enumerate(function.arguments):
            own = signature.arguments[number]
            exposed = (
                [] if WRITABLE in own.tags or not is_ranked_tensor(value) else _exposing_uses(value)
            )
            if exposed:
                protected[number] = own.tagged({WRITABLE: ir.BoolAttr.get(False)})
            for op, index in exposed if function in writing_parts else ():
                # One-Shot Bufferize would now make this copy, and might leave the contents out.
                if may_lose_elements(op) or op.name.startswith(_PASSING_ON):
                    op.operands[index] = tensor_copy(
                        Builder.before(outermost(op)), op.operands[index]
                    )
        write_signature(function.op, signature.with_changes(protected))
    return True


def _exposing_uses(argument: ir.Value) -> list[tuple[ir.Operation, int]]:
    """Where One-Shot Bufferize might overwrite it, though the program does not ask for that."""
    exposing, pending = [], [argument]
    while pending:
        for op, index in data_uses(pending.pop()):
            if op.name == MATERIALIZE and index == 1:
                return []
            if op.name in VIEW_OPS:
                pending.append(op.result)
            elif is_destination(op, index) or not _only_reads_its_inputs(op):
                exposing.append((op, index))
    return exposing


def _only_reads_its_inputs(op: ir.Operation) -> bool:
    has_destination = destination_index(op, 0) is not None
    return op.name in _READING_OPS or (has_destination and not op.name.startswith("scf."))
