"""`--transform`: runs a user's own script, as `mlir-opt --transform-interpreter` would."""

import os

from pydps._errors import Error
from pydps._frontends.source import Source, read_file
from pydps._mlir.building import rebuild
from pydps._mlir.diagnostics import printable
from pydps._mlir.ops import blocks_of, body, nested_ops, ops_in
from pydps._mlir.transform import ScriptError, interpret
from pydps._passes.run import Run
from pydps._passes.user.rehearsal import on_one_thread, rehearse, verify_result

_ENTRY = "__transform_main"
_ADVICE = "this step; does it suit the ops that it is given?"


def apply_user_transforms(run: Run) -> bool:
    # A step may build ops of a dialect that the program does not use yet.
    run.module.context.load_all_available_dialects()
    with on_one_thread(run.module.context):
        for file in run.options.transform:
            _apply_file(run, read_file(os.fsdecode(file)))
    return True


def _apply_file(run: Run, file: Source) -> None:
    script = file.parse(run.module.context)
    sequences = (op for op in nested_ops(script.operation) if op.name == "transform.named_sequence")
    entry = next((op for op in sequences if op.attributes["sym_name"].value == _ENTRY), None)
    if entry is None or not blocks_of(entry) or len(body(entry).arguments) != 1:
        wanted = f"transform.named_sequence @{_ENTRY}(%module: !transform.any_op)"
        raise Error(printable(f"{file.name}: error: the script needs a {wanted}"))

    def apply() -> None:
        try:
            interpret(entry, run.module, checks_handles=True)
        except ScriptError as error:
            complaints = error.describe(run.source.name).replace(": error: ", ": note: ")
            raise Error(f"this step fails\n{complaints}") from None
        verify_result(run.module, run.source)

    *steps, end = ops_in(body(entry))
    rebuild(end, [], [])  # What it yields is of no use, and would keep the steps from being erased.
    rehearse(apply, steps or [entry], file, _ADVICE)
    apply()
