"""Runs stock mlir-opt: with the library of `pydps script`, or to bufferize."""

from __future__ import annotations

import subprocess
import tempfile
from functools import cache

import pydps
from pydps._emit.library import render_library
from pydps._mlir.programs import find_program
from pydps._options import ALLOC_TO_ARG, PATTERNS

# The command of docs/tensors.md.
_ONE_SHOT = (
    "--one-shot-bufferize=bufferize-function-boundaries "
    "function-boundary-type-conversion=identity-layout-map"
)


@cache
def library(patterns: tuple[str, ...] = PATTERNS, args_may_alias: bool = False) -> str:
    return render_library(patterns, args_may_alias)


def run_library(text: str, library_text: str | None = None) -> subprocess.CompletedProcess[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".mlir") as file:
        file.write(library_text or library())
        file.flush()
        preload = f"--transform-preload-library=transform-library-paths={file.name}"
        return _mlir_opt(text, preload, "--transform-interpreter")


def run_one_shot(text: str) -> subprocess.CompletedProcess[str]:
    return _mlir_opt(text, _ONE_SHOT)


def _mlir_opt(text: str, *flags: str) -> subprocess.CompletedProcess[str]:
    command = [find_program("mlir-opt"), *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def rewritten_or_refused(text: str, args_may_alias: bool = False) -> tuple[str | None, int]:
    """The library's output, and how many copies `@remove_copies` took out of it."""
    done = run_library(text, library(PATTERNS, args_may_alias))
    if done.returncode not in (0, 1):
        raise pydps.Error(f"mlir-opt ended with {done.returncode}: {done.stderr[:2000]}")
    with_copies = run_library(text, library((ALLOC_TO_ARG,)))
    if (done.returncode, bool(done.stderr)) != (with_copies.returncode, bool(with_copies.stderr)):
        raise pydps.Error(f"copy removal changes what the library takes: {done.stderr[:2000]}")
    if done.returncode:
        return None, 0
    return done.stdout, _copies(with_copies.stdout) - _copies(done.stdout)


def _copies(text: str) -> int:
    return text.count("memref.copy ") + text.count("linalg.copy ")
