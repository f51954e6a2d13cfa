"""The passes at either end of the pipeline, and those that only tell the journal."""

from collections.abc import Callable, Iterable

from mlir import ir

from pydps._analysis.ops.annotations import PREFIX, SIZES, is_annotation
from pydps._analysis.ops.marks import MARKS, is_marked
from pydps._convention import Parameter, Signature
from pydps._errors import InternalError
from pydps._mlir.ops import nested_ops
from pydps._mlir.scripts import Script
from pydps._mlir.transform import run_script
from pydps._passes.edits.annotate import drop_attributes
from pydps._passes.edits.marker import erase_unused, is_pure
from pydps._passes.edits.signatures import write_signature
from pydps._passes.run import Run


def drop_stale_marks(run: Run) -> bool:
    """Drop the marks and annotations of the input, since nothing has proved them."""
    return _drop(run.module, lambda name: name in MARKS or name.startswith(PREFIX))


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
        run.journal.decisions.record_kept_allocations(run.module, run.program.models.values())
    return False


def drop_annotations(run: Run) -> bool:
    holders = [op for op in nested_ops(run.module) if is_annotation(op)]
    sizes = [size for op in holders if SIZES in op.attributes for size in list(op.operands)[1:]]
    for op in holders:
        op.erase()
    erase_unused(sizes, is_pure)
    return _drop(run.module, lambda name: name.startswith(PREFIX))


def _drop(module: ir.Operation, is_dropped: Callable[[str], bool]) -> bool:
    def cleaned(parameters: Iterable[Parameter]) -> tuple[Parameter, ...]:
        return tuple(each.without(*filter(is_dropped, each.tags)) for each in parameters)

    for op in nested_ops(module):
        drop_attributes(op, is_dropped)
        if op.name == "func.func":
            old = Signature.of(op)
            if (new := Signature(cleaned(old.arguments), cleaned(old.results))) != old:
                write_signature(op, new)
    return True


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
