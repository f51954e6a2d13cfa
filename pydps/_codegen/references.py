"""Finds, follows and renames the symbols of one module."""

from collections.abc import Iterator, Mapping

from mlir import ir

from pydps._mlir.ops import body, nested_ops, ops_in

# Where the ops of the func, memref and LLVM dialects keep the name of a symbol.
_REFERENCES = {
    "func.call": "callee",
    "func.constant": "value",
    "llvm.call": "callee",
    "llvm.mlir.addressof": "global_name",
    "memref.get_global": "name",
}


def symbols_in(module: ir.Operation) -> dict[str, ir.Operation]:
    named = (op for op in ops_in(body(module)) if "sym_name" in op.attributes)
    return {op.attributes["sym_name"].value: op for op in named}


def references_in(root: ir.Operation) -> Iterator[tuple[ir.Operation, str]]:
    """Each op that names a symbol, and that name."""
    for op in nested_ops(root):
        if (key := _REFERENCES.get(op.name)) and key in op.attributes:
            yield op, op.attributes[key].value


def rename_symbols(module: ir.Operation, names: Mapping[str, str]) -> None:
    """All in one walk: MLIR's own renaming walks the module once for each symbol."""
    for name, op in symbols_in(module).items():
        if name in names:
            op.attributes["sym_name"] = ir.StringAttr.get(names[name])
    for op, name in references_in(module):
        if name in names:
            op.attributes[_REFERENCES[op.name]] = ir.FlatSymbolRefAttr.get(names[name])
