"""Shortens a command's start. These change the whole process, so the API never calls them."""

import gc
import sys

from pydps._mlir.scripts import Script, prepare_in_background


def load_bare_bindings() -> None:
    """Import MLIR's bindings without the parts that take longest."""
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


def prepare_scripts(patterns: tuple[str, ...]) -> None:
    """Start to render the scripts that a run may need, in the order in which it would."""
    prepare_in_background(
        [
            Script("lower"),
            Script("lower", tosa=True),
            Script("respell"),
            Script("one_shot"),
            Script("apply_marked", patterns=patterns),
        ]
    )
