"""Runs the sequences of `transform_scripts/` through MLIR's transform interpreter."""

from __future__ import annotations

from mlir import ir
from mlir._mlir_libs import _mlirTransformInterpreter as interpreter

from pydps._mlir.templates import render


class ScriptError(Exception):
    """A pass or a transform op refused the payload. The interpreter tells why only as text."""

    def describe(self, source_name: str) -> str:
        return str(self)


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
    try:
        interpreter.apply_named_sequence(payload, entry, script.operation, options)
    except ValueError as error:
        raise ScriptError(str(error)) from None
