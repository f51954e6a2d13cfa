"""Small IR edits, and stock passes with their errors in plain words."""

from collections.abc import Sequence

from mlir import ir
from mlir.passmanager import PassManager

from pydps._check.verdicts import CannotRun


def run_passes(module: ir.Module, *passes: str) -> None:
    manager = PassManager.parse(f"builtin.module({','.join(passes)})")
    manager.enable_verifier(False)  # Callers verify once, which is much faster.
    try:
        manager.run(module.operation)
    except ir.MLIRError as error:
        raise cannot_lower(error) from None


def cannot_lower(error: ir.MLIRError) -> CannotRun:
    for diagnostic in error.error_diagnostics:
        return CannotRun(f"cannot be lowered{at(diagnostic.location)}: {diagnostic.message}")
    return CannotRun("cannot be lowered")


def at(location: ir.Location) -> str:
    if not location.is_a_file():
        return ""
    if location.filename == "-":  # The name of text that was parsed from memory.
        return f" at line {location.start_line}"
    return f" at {location.filename}:{location.start_line}:{location.start_col}"


def create(
    name: str,
    where: ir.InsertionPoint,
    operands: Sequence[ir.Value] = (),
    results: Sequence[ir.Type] = (),
    **attributes: ir.Attribute,
) -> ir.Operation:
    created = ir.Operation.create(name, list(results), list(operands), attributes, ip=where)
    return created.operation


def add_function(
    module: ir.Module, symbol: str, inputs: Sequence[ir.Type], returns: Sequence[ir.Type]
) -> ir.Operation:
    """Declare a function. Give it a block to make it a definition."""
    attributes = {
        "sym_name": ir.StringAttr.get(symbol),
        "function_type": ir.TypeAttr.get(ir.FunctionType.get(list(inputs), list(returns))),
    }
    where = ir.InsertionPoint(module.body)
    return ir.Operation.create("func.func", attributes=attributes, regions=1, ip=where).operation
