"""Finds the functions of a module, and cuts out what some of them need."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from mlir import ir

from pydps._errors import Error
from pydps._mlir import ops
from pydps._mlir.ops import as_dict, body, has_body, ops_in

RESULT_DIMS = "_result_dims"
WORKSPACE_SIZE = "_workspace_size"


@dataclass(frozen=True)
class Function:
    """A function with a body. In a nested module, its name is `module::symbol`."""

    scope: str
    symbol: str
    op: ir.Operation

    @property
    def name(self) -> str:
        return self.scope + self.symbol

    @property
    def is_public(self) -> bool:
        attributes = self.op.attributes
        return "sym_visibility" not in attributes or attributes["sym_visibility"].value == "public"

    def argument_attributes(self) -> list[dict[str, ir.Attribute]]:
        if "arg_attrs" not in self.op.attributes:
            return [{} for _ in self.arguments]
        return list(map(as_dict, self.op.attributes["arg_attrs"]))

    @property
    def arguments(self) -> list[ir.BlockArgument]:
        return list(self.op.regions[0].blocks[0].arguments)


def symbol_of(op: ir.Operation) -> str:
    return str(op.attributes["sym_name"].value) if "sym_name" in op.attributes else ""


def nested_ops(root: ir.Operation) -> list[tuple[str, ir.Operation]]:
    """Every op in `root`, with its name."""
    return [(op.name, op) for op in ops.nested_ops(root)]


def find_functions(module: ir.Module) -> dict[str, Function]:
    return {function.name: function for function in _functions_in(module.operation, "")}


def _functions_in(module: ir.Operation, scope: str) -> Iterator[Function]:
    unnamed = 0
    for op in ops_in(body(module)):
        if op.name == "func.func" and has_body(op):
            yield Function(scope, symbol_of(op), op)
        elif op.name == "builtin.module":
            unnamed += not symbol_of(op)
            yield from _functions_in(op, f"{scope}{symbol_of(op) or unnamed}::")


def public_entries(functions: dict[str, Function]) -> list[str]:
    """The public functions, without the size functions, which run as part of another."""
    helpers = {
        name + suffix
        for name, function in functions.items()
        for tag, suffix in (("pydps.result", RESULT_DIMS), ("pydps.workspace", WORKSPACE_SIZE))
        if any(tag in attributes for attributes in function.argument_attributes())
    }
    return [name for name, each in functions.items() if each.is_public and name not in helpers]


def resolve_entry(functions: dict[str, Function], entry: str) -> str:
    if entry in functions:
        return entry
    bare = entry.removeprefix("@").replace("::@", "::")
    if bare in functions:
        return bare
    matches = [name for name, function in functions.items() if function.symbol == bare]
    if len(matches) == 1:
        return matches[0]
    choices = ", ".join(matches or public_entries(functions) or functions)
    problem = "several functions are" if matches else "no function with a body is"
    raise Error(f"error: {problem} named '{entry}'" + (choices and f"; choose from {choices}"))


def copy_scope(module: ir.Operation, roots: Collection[str]) -> ir.Module:
    """Copy one module's symbols, all but `roots` made private so that unused ones can be dropped.

    A call cannot leave its module, so each nested module is a program of its own.
    """
    copy = ir.Module.create()
    for op in ops_in(body(module)):
        if op.name.split(".")[0] in ("func", "memref", "llvm", "ml_program", "tosa"):
            clone = op.clone(ir.InsertionPoint(copy.body)).operation
            if symbol_of(clone):
                visibility = "public" if symbol_of(clone) in roots else "private"
                clone.attributes["sym_visibility"] = ir.StringAttr.get(visibility)
    return copy
