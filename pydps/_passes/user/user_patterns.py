"""`--pdll` and `--pdll-late`: apply a user's own patterns, with MLIR's greedy driver.

The transform interpreter's plain walk would not do, since these patterns may erase any op.
"""

import os
from collections.abc import Iterable
from functools import partial

from mlir import ir, rewrite

from pydps._analysis.ops.annotations import PREFIX, is_annotation
from pydps._errors import Error
from pydps._frontends.source import Source
from pydps._mlir.building import Builder
from pydps._mlir.diagnostics import format_diagnostic, position_of, printable
from pydps._mlir.ops import nested_ops, ops_in
from pydps._options import PathLike
from pydps._passes.run import Run
from pydps._passes.user.rehearsal import on_one_thread, rehearse, verify_result

_NATIVE_CALLS = ("pdl.apply_native_constraint", "pdl.apply_native_rewrite", "pdl.rewrite")
_KEEPER = PREFIX + "keep"
_ROUNDS = 10
# In each round. Without a limit, two patterns that undo each other never end the first one.
_REWRITES_PER_OP = 10
_SPARE_REWRITES = 1000
_ADVICE = (
    "one of these patterns; does it erase an op that is still used, or build one that does not "
    "exist?"
)


def apply_user_patterns(run: Run) -> bool:
    _apply_files(run, run.options.pdll)
    return True


def apply_late_patterns(run: Run) -> bool:
    _apply_files(run, run.options.pdll_late)
    return True


def _apply_files(run: Run, files: Iterable[PathLike]) -> None:
    """Apply each file until nothing matches."""
    with on_one_thread(run.module.context):
        for path in map(os.fsdecode, files):
            compiled = _compile(path, run.module.context)
            # MLIR aborts on a PDL module without patterns.
            if patterns := ops_in(compiled.body):
                rehearse(partial(_apply, run, compiled), patterns, Source(path), _ADVICE)
                _apply(run, compiled)


def _apply(run: Run, compiled: ir.Module) -> None:
    module, ops = run.module, nested_ops(run.module)
    patterns = rewrite.PDLModule(compiled).freeze()
    config = rewrite.GreedyRewriteConfig()
    config.max_iterations = _ROUNDS
    config.max_num_rewrites = _REWRITES_PER_OP * len(ops) + _SPARE_REWRITES
    # Only what the user wrote, apart from the driver's removal of dead ops.
    config.enable_folding = config.enable_constant_cse = False
    config.region_simplification_level = rewrite.GreedySimplifyRegionLevel.DISABLED
    # The driver would erase an annotation's placeholder too, unless something uses it.
    keeper = {"callee": ir.FlatSymbolRefAttr.get(_KEEPER)}
    for holder in filter(is_annotation, ops):
        Builder.after(holder).op("func.call", [holder.result], [], keeper)
    try:
        rewrite.apply_patterns_and_fold_greedily(module, patterns, config)
    except RuntimeError:
        message = "these patterns do not converge; one may match what it or another builds"
        raise Error(message) from None
    for call in [op for op in nested_ops(module) if op.name == "func.call"]:
        if call.attributes["callee"].value == _KEEPER:
            call.erase()
    verify_result(module, run.source)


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
