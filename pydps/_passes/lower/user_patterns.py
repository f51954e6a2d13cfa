"""`--pdll`: applies a user's own patterns, with MLIR's greedy driver.

The transform interpreter's plain walk would not do, since these patterns may erase any op.
"""

import faulthandler
import os
import resource
import signal
from collections.abc import Callable
from contextlib import suppress

from mlir import ir, rewrite

from pydps._errors import Error
from pydps._mlir.diagnostics import format_diagnostic, position_of, printable
from pydps._mlir.ops import nested_ops
from pydps._passes.run import Run
from pydps._processes import fork

_NATIVE_CALLS = ("pdl.apply_native_constraint", "pdl.apply_native_rewrite", "pdl.rewrite")
_ROUNDS = 10
# In each round. Without a limit, two patterns that undo each other never end the first one.
_REWRITES_PER_OP = 10
_SPARE_REWRITES = 1000


def apply_user_patterns(run: Run) -> bool:
    """Apply each file until nothing matches."""
    for file in run.options.pdll:
        _apply_file(run.module, os.fsdecode(file))
    return True


def _apply_file(module: ir.Operation, path: str) -> None:
    compiled = _compile(path, module.context)
    if not len(compiled.body.operations):
        return  # MLIR aborts on a PDL module without patterns.
    patterns = rewrite.PDLModule(compiled).freeze()
    config = rewrite.GreedyRewriteConfig()
    config.max_iterations = _ROUNDS
    config.max_num_rewrites = _REWRITES_PER_OP * len(nested_ops(module)) + _SPARE_REWRITES
    # Only what the user wrote, apart from the driver's removal of dead ops.
    config.enable_folding = config.enable_constant_cse = False
    config.region_simplification_level = rewrite.GreedySimplifyRegionLevel.DISABLED

    def apply() -> None:
        rewrite.apply_patterns_and_fold_greedily(module, patterns, config)

    if (complaint := _crash_message(apply)) is not None:
        raise Error(
            printable(
                f"{path}: error: MLIR stopped on one of these patterns; does it erase an op that "
                f"is still used, or build one that does not exist?\nnote: {complaint}"
            )
        )
    try:
        apply()
    except RuntimeError:
        message = "these patterns do not converge; one may match what it or another builds"
        raise Error(printable(f"{path}: error: {message}")) from None
    try:
        module.verify()
    except ir.MLIRError as error:
        lines = [printable(f"{path}: error: these patterns leave IR that does not verify")]
        for diagnostic in error.error_diagnostics:
            position = position_of(diagnostic.location)
            lines.append(format_diagnostic(position, "note", diagnostic.message))
        raise Error("\n".join(lines)) from None


def _compile(path: str, context: ir.Context) -> ir.Module:
    from pydps._mlir.pdll import run_pdll  # Few runs need it, or Jinja.

    try:
        open(path, "rb").close()
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise Error(printable(f"{path}: error: cannot read the patterns: {reason}")) from None
    # LLVM's programs take -name for an option, and @name for a file of options.
    argument = os.path.join(os.curdir, path) if path.startswith(("-", "@")) else path
    text = run_pdll("-I", os.path.dirname(os.path.abspath(path)), argument)
    # A pattern may build ops of a dialect that the program does not use yet.
    context.load_all_available_dialects()
    try:
        compiled = ir.Module.parse(text, context=context)
    except ir.MLIRError as error:
        raise Error(printable(f"{path}: error: {error}")) from None
    _refuse_native_code(compiled)
    return compiled


def _refuse_native_code(compiled: ir.Module) -> None:
    for op in nested_ops(compiled.operation):
        if op.name in _NATIVE_CALLS and "name" in op.attributes:
            name = op.attributes["name"].value
            message = f"'{name}' is native code, which pydps cannot call; write it in PDLL"
            raise Error(format_diagnostic(position_of(op.location), "error", message))


def _crash_message(action: Callable[[], None]) -> str | None:
    """Try `action` in a child process, and return what MLIR says if it aborts."""
    import tempfile  # Few runs need it.

    with tempfile.TemporaryFile() as log:
        child = fork()
        if child == 0:
            try:
                faulthandler.disable()
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                os.dup2(log.fileno(), 2)
                with suppress(RuntimeError):
                    action()
            finally:
                os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status == 0:
            return None
        log.seek(0)
        first_line = log.readline().decode(errors="replace").strip()
    return first_line.rpartition(": Assertion ")[2] or str(signal.strsignal(abs(status)))
