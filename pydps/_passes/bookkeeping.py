"""The passes at either end of the pipeline, and those that only tell the journal."""

from collections.abc import Callable, Iterable

from mlir import ir

from pydps._analysis.model.call_graph import Function, ops_outside_functions
from pydps._analysis.ops.annotations import (
    GETS_BUFFERS,
    LEFT_ON_TENSORS,
    MAKERS_OF_BUFFERS,
    PREFIX,
    SIZES,
    is_annotation,
)
from pydps._analysis.ops.marks import MARKS, TILE_LOOP, is_marked
from pydps._analysis.ops.tensor_values import TO_BUFFER, TO_TENSOR
from pydps._convention import Parameter, Signature
from pydps._errors import InternalError
from pydps._mlir.joins import BRANCHES, YIELDS
from pydps._mlir.ops import PLACEHOLDER, is_tensor, modules_in, nested_ops
from pydps._mlir.scripts import Script
from pydps._mlir.transform import run_script
from pydps._passes.edits.marker import erase_unused, is_pure
from pydps._passes.edits.signatures import write_signature
from pydps._passes.run import Run

_ONLY_PASSING_ON = {TO_BUFFER, TO_TENSOR, PLACEHOLDER, "func.return", *BRANCHES, *YIELDS}
_ANNOTATED = {
    *MAKERS_OF_BUFFERS, PLACEHOLDER, "builtin.module", "func.func", "memref.copy", "scf.for"
}  # fmt: skip


def drop_stale_marks(run: Run) -> bool:
    """Drop the marks and annotations of the input, since nothing has proved them."""
    module, program = run.module, run.program
    inside = (op for function in program.functions for op in program.ops_of(function))
    ops = [*modules_in(module), *ops_outside_functions(module), *inside]
    return _drop(ops, lambda name: name in MARKS or name.startswith(PREFIX))


def scan_functions(run: Run) -> bool:
    """Ask for the models before any other pass does, so that timings show what they cost."""
    _ = run.program.models
    return False


def record_tensors_left(run: Run) -> bool:
    """Warn of each kind of op that still takes or gives a tensor."""
    for function in run.program.defined:
        for op in run.program.ops_of(function) if _may_have_tensors(run, function) else ():
            if op.name not in _ONLY_PASSING_ON and any(
                is_tensor(value.type) for value in (*op.operands, *op.results)
            ):
                callee = function.callee_of(op)
                run.journal.note(
                    "op-on-tensors", function, op, op=f"@{callee.name}" if callee else op.name
                )
    return False


def _may_have_tensors(run: Run, function: Function) -> bool:
    """Spares most functions a search: bufferization leaves a wrapper beside what it skips."""
    is_skipped = function.has(LEFT_ON_TENSORS) or not function.has(GETS_BUFFERS)
    return is_skipped or any(
        op.name in (TO_BUFFER, TO_TENSOR) for op in run.program.ops_of(function)
    )


def record_input(run: Run) -> bool:
    if run.journal.figures:
        run.journal.figures.record_input(run.program.models)
    return False


def record_kept_copies(run: Run) -> bool:
    if run.journal.decisions:
        run.journal.decisions.record_kept_copies(run.plans)
    return False


def record_output(run: Run) -> bool:
    if run.journal.figures and run.journal.decisions:
        run.journal.figures.record_output(run.program.models)
        run.journal.decisions.record_kept_allocations(
            run.module, run.program.models.values(), run.options
        )
    return False


def drop_annotations(run: Run) -> bool:
    ops = [op for op in nested_ops(run.module) if op.name in _ANNOTATED]
    holders = list(filter(is_annotation, ops))
    sizes = [size for op in holders if SIZES in op.attributes for size in list(op.operands)[1:]]
    _drop(ops, lambda name: name == TILE_LOOP or name.startswith(PREFIX))
    for op in holders:
        op.erase()
    erase_unused(sizes, is_pure)
    return True


def _drop(ops: Iterable[ir.Operation], is_dropped: Callable[[str], bool]) -> bool:
    def cleaned(parameters: Iterable[Parameter]) -> tuple[Parameter, ...]:
        return tuple(each.without(*filter(is_dropped, each.tags)) for each in parameters)

    has_changed = False
    for op in ops:
        attributes = op.attributes
        for name in filter(is_dropped, attributes.keys()):
            del attributes[name]
            has_changed = True
        if op.name == "func.func":
            old = Signature.of(op)
            if (new := Signature(cleaned(old.arguments), cleaned(old.results))) != old:
                write_signature(op, new)
                has_changed = True
    return has_changed


def apply_marks(run: Run) -> bool:
    """Have the PDLL patterns carry out what the passes before have proved."""
    if has_marks := any(map(is_marked, nested_ops(run.module))):
        run_script(Script("apply_marked", patterns=run.options.patterns), run.module)
    return has_marks


def verify(run: Run) -> bool:
    try:
        run.module.verify()
    except ir.MLIRError as error:
        complaint = run.source.describe(error)
        raise InternalError(
            f"{complaint}\nnote: this is a fault in pydps; the input is valid"
        ) from None
    return False
