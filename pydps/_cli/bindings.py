"""Loads MLIR's bindings for a command, without the parts that take longest to import."""

from __future__ import annotations

import gc
import sys


def load_bare_bindings() -> None:
    """This changes the whole process, so it is for commands and never for the API."""
    gc.disable()
    # `mlir.ir` imports NumPy if it can, to build attributes from arrays.
    is_hidden = "numpy" not in sys.modules
    if is_hidden:
        sys.modules["numpy"] = None  # type: ignore[assignment]
    try:
        from mlir import ir  # noqa: F401
        from mlir._mlir_libs import _mlir
    finally:
        if is_hidden:
            del sys.modules["numpy"]
    # The first op of each dialect would import its Python classes, which pydps never uses.
    _mlir.globals.dialect_search_modules = []
