"""The functions of a module, and who calls whom."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from mlir import ir

from pydps._analysis.ops.annotations import ADDRESS_TAKEN, GETS_BUFFERS, LEFT_ON_TENSORS
from pydps._convention import RESULT, RESULT_DIMS, Signature
from pydps._graphs import components
from pydps._mlir.elements import DataLayout
from pydps._mlir.ops import (
    address_of,
    argument_number,
    blocks_of,
    body,
    has_body,
    modules_in,
    nested_ops,
    ops_in,
    terminator_of,
)

# The ops of these dialects name no function, so their attributes need no search.
_SYMBOL_FREE = ("affine.", "arith.", "cf.", "linalg.", "math.", "memref.", "scf.", "tensor.")


@dataclass(frozen=True, eq=False)
class Function:
    """A `func.func`, and its place in the call graph. All else is read from the op when asked."""

    op: ir.Operation
    name: str
    # The symbols that its body can name.
    siblings: dict[str, ir.Operation]
    is_called: bool
    is_address_taken: bool
    is_recursive: bool
    callees: dict[str, Function] = field(default_factory=dict)
    _signatures: dict[Hashable, Signature] = field(default_factory=dict)

    @property
    def signature(self) -> Signature:
        attributes = self.op.attributes
        key = attributes["function_type"], attributes.get("arg_attrs"), attributes.get("res_attrs")
        if key not in self._signatures:
            self._signatures[key] = Signature.of(self.op)
        return self._signatures[key]

    @cached_property
    def data_layout(self) -> DataLayout:
        return DataLayout.at(self.op)

    def has(self, annotation: str) -> bool:
        return annotation in self.op.attributes

    @property
    def has_body(self) -> bool:
        return has_body(self.op)

    @property
    def has_fixed_signature(self) -> bool:
        return self.is_address_taken or self.has(LEFT_ON_TENSORS) or not self.has_body

    @property
    def keeps_its_tensors(self) -> bool:
        """A declaration gets no out-params, but it does get buffers in place of tensors."""
        return self.has_fixed_signature and (self.has_body or not self.has(GETS_BUFFERS))

    @property
    def is_public(self) -> bool:
        visibility = self.op.attributes.get("sym_visibility")
        return visibility is None or visibility.value != "private"

    @property
    def has_outside_callers(self) -> bool:
        return self.is_public or not self.is_called

    @property
    def arguments(self) -> list[ir.Value]:
        return list(body(self.op).arguments)

    @property
    def returns(self) -> list[ir.Operation]:
        return [op for op in map(terminator_of, blocks_of(self.op)) if op.name == "func.return"]

    def arguments_by_result(self, annotation: str) -> dict[int, int]:
        """For `DONATED` or `PASSED_THROUGH`, the argument that each such result names."""
        results = enumerate(self.signature.results)
        return {n: each.tags[annotation].value for n, each in results if annotation in each.tags}

    def sizes_follow_from_inputs(self, leaves: Collection[ir.Value]) -> bool:
        """Whether a size function could compute with these arguments.

        It does not get the out-params, so it must ask `@f_result_dims` for their sizes.
        """
        arguments = self.signature.arguments
        uses_out_param = any(RESULT in arguments[argument_number(each)].tags for each in leaves)
        return not uses_out_param or self.name + RESULT_DIMS in self.siblings

    def callee_of(self, op: ir.Operation) -> Function | None:
        """The function that `op` calls, or None unless `op` is a direct call."""
        return self.callees.get(op.attributes["callee"].value) if op.name == "func.call" else None


def find_functions(
    module: ir.Operation, ops_of: Callable[[ir.Operation], list[ir.Operation]], *, anywhere: bool
) -> list[Function]:
    """Every `func.func` of `module` and of the modules in it, in the order of the text.

    `anywhere` adds those in other ops, and lets an op outside any function call one directly. That
    is safe only on tensors, where no effect of a call has to be known.
    """
    holders = modules_in(module)
    mentioning = [*holders, *ops_outside_functions(module)]
    if anywhere:
        ops = nested_ops(module)
        parents = (op.parent.operation for op in ops if op.name == "func.func")
        holders = list({address_of(op): op for op in (*holders, *parents)}.values())
        mentioning = [op for op in ops if op.name != "func.call"]
    tables = list(map(symbols_of, holders))
    graphs = [{n: list[str]() for n, op in t.items() if op.name == "func.func"} for t in tables]
    for symbols, graph in zip(tables, graphs, strict=True):
        for caller, callees in graph.items():
            for op in ops_of(symbols[caller]):
                name = op.name
                if name == "func.call" and op.attributes["callee"].value in graph:
                    callees.append(op.attributes["callee"].value)
                elif not (anywhere or name.startswith(_SYMBOL_FREE)):
                    mentioning.append(op)
    mentioned = {
        name for op in mentioning for name in symbols_named_by(op, with_tables=not anywhere)
    }
    return [f for each in zip(tables, graphs, strict=True) for f in _linked(*each, mentioned)]


def _linked(
    symbols: dict[str, ir.Operation], callees: dict[str, list[str]], mentioned: set[str]
) -> Iterable[Function]:
    called = {name for names in callees.values() for name in names}
    cycles = components(list(callees), callees.__getitem__)
    recursive = {name for each in cycles for name in each if len(each) > 1 or name in callees[name]}
    functions = {}
    for name in callees:
        op = symbols[name]
        is_taken = name in mentioned or ADDRESS_TAKEN in op.attributes
        functions[name] = Function(op, name, symbols, name in called, is_taken, name in recursive)
    for name, function in functions.items():
        function.callees.update((callee, functions[callee]) for callee in callees[name])
    return functions.values()


def call_groups(functions: list[Function]) -> list[list[Function]]:
    """The functions that have a body, callers first; those that call each other come together."""
    groups = components(functions, lambda function: function.callees.values())
    return [group for group in groups if group[0].has_body]


def ops_outside_functions(module: ir.Operation) -> list[ir.Operation]:
    found = []
    for op in ops_in(body(module)):
        if op.name == "builtin.module":
            found += ops_outside_functions(op)
        elif op.name != "func.func":
            found += nested_ops(op)
    return found


def symbols_of(module: ir.Operation) -> dict[str, ir.Operation]:
    members = (op for block in blocks_of(module) for op in ops_in(block))
    return {_symbol_name(op): op for op in members if "sym_name" in op.attributes}


def _symbol_name(op: ir.Operation) -> str:
    name = op.attributes["sym_name"]
    return str(getattr(name, "value", name))


def symbols_named_by(op: ir.Operation, *, with_tables: bool = True) -> list[str]:
    """Every symbol that an attribute of `op` refers to. In `@a::@b`, `a` is a table."""
    names: list[str] = []
    pending = [] if op.name == "memref.global" else list(op.attributes.values())
    for attribute in pending:
        if isinstance(attribute, ir.FlatSymbolRefAttr):
            names.append(attribute.value)
        elif isinstance(attribute, ir.SymbolRefAttr):
            names += attribute.value[0 if with_tables else -1 :]
        elif isinstance(attribute, ir.ArrayAttr):
            pending += attribute
        elif isinstance(attribute, ir.DictAttr):
            pending += [entry.attr for entry in attribute]
        elif type(attribute) is ir.Attribute or type(attribute).__name__ == "OpaqueAttr":
            # A dialect's own attribute shows its parts only in print.
            names += re.findall(r'@"?([\w$.-]+)', str(attribute))
    return names
