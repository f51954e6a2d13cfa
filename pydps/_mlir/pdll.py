"""Compiles PDLL to the PDL dialect with the real `mlir-pdll`."""

from __future__ import annotations

import subprocess
from dataclasses import dataclass
from functools import cache

from pydps._errors import Error
from pydps._mlir.programs import find_program
from pydps._mlir.templates import render


@dataclass(frozen=True)
class CompiledPatterns:
    """`pdl.pattern` ops as text, and their names in the order of the source."""

    body: str
    names: tuple[str, ...]


def render_patterns(patterns: tuple[str, ...]) -> str:
    return render("patterns/all.pdll.j2", patterns=patterns)


def run_pdll(*arguments: str, source: str = "") -> str:
    """The PDL module that `mlir-pdll` makes of a file in `arguments`, or else of `source`."""
    command = [find_program("mlir-pdll"), "-x", "mlir", *arguments]
    done = subprocess.run(
        command, input=source, capture_output=True, encoding="utf-8", errors="replace", check=False
    )
    if done.returncode:
        raise Error(done.stderr.rstrip() or f"error: mlir-pdll ended with status {done.returncode}")
    return done.stdout


@cache
def compile_patterns(patterns: tuple[str, ...]) -> CompiledPatterns:
    source = render_patterns(patterns)
    names = [line.split()[1] for line in source.splitlines() if line.startswith("Pattern ")]
    module = run_pdll(source=source)
    return CompiledPatterns(module, tuple(names))
