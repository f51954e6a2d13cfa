"""Renders what `pydps script` prints: the patterns, alone or in a library for stock `mlir-opt`."""

from __future__ import annotations

from mlir import ir

from pydps._mlir.pdll import CompiledPatterns, compile_patterns, render_patterns, run_pdll
from pydps._mlir.templates import render
from pydps._options import ALLOC_TO_ARG
from pydps._version import __version__


def render_library(patterns: tuple[str, ...]) -> str:
    """A transform library that needs no other file and does not depend on the payload."""
    compiled = compile_patterns(patterns)
    return render(
        "transform_scripts/library.mlir.j2",
        version=__version__,
        patterns=patterns,
        pdl=compiled,
        alloc_to_arg=_only(compiled, "AllocToArg_memref_alloc")
        if ALLOC_TO_ARG in patterns
        else None,
    )


def render_pdl(patterns: tuple[str, ...]) -> str:
    return run_pdll(source=render_patterns(patterns))


def _only(compiled: CompiledPatterns, name: str) -> CompiledPatterns:
    with ir.Context(load_on_create_dialects=[]) as context:
        context.enable_multithreading(False)
        module = ir.Module.parse(compiled.body)
        pattern = ir.SymbolTable(module.operation)[name].operation
        return CompiledPatterns(pattern.get_asm(use_local_scope=True).rstrip(), (name,))
