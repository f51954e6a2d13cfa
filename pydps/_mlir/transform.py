"""Runs the sequences of `transform_scripts/` through MLIR's transform interpreter."""

from __future__ import annotations

from mlir import ir
from mlir._mlir_libs import _mlirTransformInterpreter as interpreter

from pydps._mlir.templates import render


def run_script(stage: str, payload: ir.Operation, **variables: object) -> None:
    """Apply the sequence `@stage` of the template of that name.

    The script may erase any op, so the caller must not use a handle into the payload afterwards.
    """
    text = render("transform_scripts/stage.mlir.j2", stage=stage, **variables)
    script = ir.Module.parse(text, context=payload.context)
    options = interpreter.TransformOptions()
    # They track every handle against every nested op, and the scripts are covered by tests.
    options.expensive_checks = False
    entry = ir.SymbolTable(script.operation)[stage].operation
    interpreter.apply_named_sequence(payload, entry, script.operation, options)
