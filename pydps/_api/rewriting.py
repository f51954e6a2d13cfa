"""`pydps.optimize`, `pydps.apply_patterns` and `pydps.Pass`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from mlir import ir

from pydps._driver import rewrite
from pydps._errors import Error
from pydps._frontends.source import Source, new_context, read_source, require_supported_mlir
from pydps._mlir.building import clone_of, swap_contents
from pydps._mlir.ops import ops_in
from pydps._options import Options
from pydps._report.values import Report


@dataclass(frozen=True)
class Optimized:
    """The rewritten program as text, and what was done to it."""

    ir: str
    report: Report

    def __str__(self) -> str:
        return self.ir


def optimize(program: Any, **options: Any) -> Optimized:
    """Rewrite MLIR text, bytecode, a file, or a module of any MLIR bindings. That is not changed.

    The options are those of `pydps-opt`, with underscores. Raises `pydps.Error`.
    """
    chosen, source = Options.from_keywords(options), read_source(program)
    module = source.parse(new_context(chosen.allow_unregistered_dialect))
    report, script = rewrite(module.operation, chosen, source)
    is_script = chosen.emit == "schedule"
    return Optimized(
        script if is_script else module.operation.get_asm(assume_verified=True), report
    )


def apply_patterns(
    module: ir.Module, patterns: Iterable[str] | None = None, **options: Any
) -> Report:
    """Rewrite `module` in place. Handles to the ops in it are invalid afterwards.

    `patterns` are names from alloc-to-arg, copy-removal and in-place; `None` means all three. If
    this raises `pydps.Error`, the module is as it was.
    """
    chosen = Options.from_keywords({**options, "patterns": patterns})
    op = getattr(module, "operation", None)
    if not isinstance(op, ir.Operation) or op.name != "builtin.module":
        raise Error(
            f"error: apply_patterns takes an mlir.ir.Module, not {type(module).__name__}; "
            "pydps.optimize takes text, and modules of other bindings"
        )
    return _rewrite_in_place(op, chosen)


class Pass:
    """pydps as a module pass, for `PassManager.add`. `report` is that of its last run."""

    __name__ = "pydps"

    def __init__(self, **options: Any) -> None:
        self._options = Options.from_keywords(options)
        self.report: Report | None = None

    def __call__(self, op: ir.Operation, running_pass: Any) -> None:
        op, self.report = op.operation, None
        try:
            if op.name != "builtin.module":
                raise Error(f"error: the pydps pass runs on builtin.module, not on {op.name}")
            self.report = _rewrite_in_place(op, self._options)
        except Error as error:
            op.location.emit_error(str(error))
            running_pass.signal_pass_failure()


def _rewrite_in_place(module: ir.Operation, options: Options) -> Report:
    require_supported_mlir(module.context)
    if options.emit == "schedule":
        raise Error("error: a schedule is text, so only pydps.optimize takes emit='schedule'")
    source = Source("<module>", b"")
    try:
        module.verify()
    except ir.MLIRError as error:
        raise Error(source.describe(error)) from None
    holder = clone_of(module)  # The original is left for a failure.
    (draft,) = ops_in(holder.body)
    report = rewrite(draft, options, source).report
    swap_contents(module, draft)
    return report
