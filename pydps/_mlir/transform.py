"""Runs the sequences of `transform_scripts/` through MLIR's transform interpreter."""

import re

from mlir import ir
from mlir._mlir_libs import _mlirTransformInterpreter as interpreter

from pydps._mlir.diagnostics import printable
from pydps._mlir.scripts import Script, text_of

_DIAGNOSTIC = re.compile(r"at loc\((?P<location>.*?)\): (?P<message>.*)")
_POSITION = re.compile(r'"([^"]*)":(\d+):(\d+)')


class ScriptError(Exception):
    """A pass or a transform op refused the payload. The interpreter tells why only as text."""

    def describe(self, source_name: str) -> str:
        lines: list[str] = []
        for line in str(self).splitlines():
            found = _DIAGNOSTIC.search(line)
            if found and not found["message"].startswith("see current operation"):
                where = _POSITION.search(found["location"])
                file = source_name if not where or where[1] == "-" else where[1]
                head = f"{file}:{where[2]}:{where[3]}" if where else file
                lines.append(f"{head}: {'note' if lines else 'error'}: {found['message']}")
        return printable("\n".join(lines) or f"{source_name}: error: {self}")


def run_script(wanted: Script, payload: ir.Operation) -> None:
    """Run a script on `payload`. It may erase any op, so handles may be invalid afterwards."""
    run_sequence(ir.Module.parse(text_of(wanted), context=payload.context), wanted.stage, payload)


def interpret(
    sequence: ir.Operation, payload: ir.Operation, *, checks_handles: bool = False
) -> None:
    """To check handles is slow: it tracks each against every nested op. Tests cover our scripts."""
    options = interpreter.TransformOptions()
    options.expensive_checks = checks_handles
    try:
        interpreter.apply_named_sequence(payload, sequence, sequence.parent.operation, options)
    except ValueError as error:
        raise ScriptError(str(error)) from None


def run_sequence(script: ir.Module, name: str, payload: ir.Operation) -> None:
    interpret(ir.SymbolTable(script.operation)[name].operation, payload)
