"""Lets callers use what a callee really does with a writable tensor argument."""

from pydps._analysis.ops.annotations import SCRATCH
from pydps._passes.edits.signatures import write_signature
from pydps._passes.run import Run


def narrow_scratch_arguments(run: Run) -> bool:
    """Stop counting each call as a write. That was needed while the callee could still change."""
    has_changed = False
    for function in run.program.defined:
        signature = function.signature
        if function.is_called and (numbers := signature.arguments_with(SCRATCH)):
            plain = {number: signature.arguments[number].without(SCRATCH) for number in numbers}
            write_signature(function.op, signature.with_changes(plain))
            has_changed = True
    return has_changed
