"""Renders what `pydps script` prints: the patterns, alone or in a library for stock `mlir-opt`."""

from importlib import import_module

from mlir import ir

from pydps._analysis.ops.effects import EFFECTS, PURE_DIALECTS
from pydps._analysis.ops.task_ends import ENDING_OPS
from pydps._analysis.scan.read_views import VIEW_READERS
from pydps._mlir.joins import BRANCHES, YIELDS
from pydps._mlir.pdll import CompiledPatterns, compile_patterns, render_patterns, run_pdll
from pydps._mlir.templates import render
from pydps._options import ALLOC_TO_ARG
from pydps._version import __version__

_OTHER_PLAIN = (
    "bufferization.clone", "func.call", "func.func", "func.return", "linalg.index", "linalg.yield",
    "memref.alloc", "memref.alloca", "memref.copy", "memref.get_global",
)  # fmt: skip


def render_library(patterns: tuple[str, ...]) -> str:
    """A transform library that needs no other file and does not depend on the payload."""
    compiled = compile_patterns(patterns)
    return render(
        "transform_scripts/library.mlir.j2",
        version=__version__,
        patterns=patterns,
        pdl=compiled,
        ending_ops=sorted(ENDING_OPS),
        plain_ops=_plain_ops(),
        alloc_to_arg=_only(compiled, "AllocToArg_memref_alloc")
        if ALLOC_TO_ARG in patterns
        else None,
    )


def render_pdl(patterns: tuple[str, ...]) -> str:
    return run_pdll(source=render_patterns(patterns))


def _plain_ops() -> list[str]:
    """The ops that neither free a buffer nor keep it. A script matches whole names only."""
    dialects = [import_module(f"mlir.dialects.{prefix.rstrip('.')}") for prefix in PURE_DIALECTS]
    members = (member for dialect in dialects for member in vars(dialect).values())
    pure = {member.OPERATION_NAME for member in members if hasattr(member, "OPERATION_NAME")}
    return sorted({*pure, *EFFECTS, *VIEW_READERS, *ENDING_OPS, *BRANCHES, *YIELDS, *_OTHER_PLAIN})


def _only(compiled: CompiledPatterns, name: str) -> CompiledPatterns:
    with ir.Context(load_on_create_dialects=[]) as context:
        context.enable_multithreading(False)
        module = ir.Module.parse(compiled.body)
        pattern = ir.SymbolTable(module.operation)[name].operation
        return CompiledPatterns(pattern.get_asm(use_local_scope=True).rstrip(), (name,))
