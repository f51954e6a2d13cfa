"""The functions of a module, who calls whom, and what a call may do."""

from __future__ import annotations

import re
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from mlir import ir

from pydps._analysis.convention import RESULT, RESULT_DIMS, WORKSPACE
from pydps._analysis.graphs import components
from pydps._analysis.symbolic import Expr
from pydps._mlir.elements import DataLayout
from pydps._mlir.ops import nested_ops, ops_in

# The ops of these dialects name no function, so their attributes need no search.
_SYMBOL_FREE = ("affine.", "arith.", "cf.", "linalg.", "math.", "memref.", "scf.", "tensor.")


class Use(NamedTuple):
    """What a call does with one buffer that its caller can see."""

    effect: int
    captures: bool = False
    needs_identity: bool = False
    # The alignment that it relies on; 0 for none.
    alignment: int = 0


class Returned(NamedTuple):
    """One result, over all paths."""

    # The keys of the caller's storage that it may be part of.
    shared: frozenset[Hashable] = frozenset()
    # Numbers for the callee's allocations that it may be part of.
    fresh: frozenset[int] = frozenset()
    is_captured: bool = False
    whole_argument: int | None = None
    # A buffer's sizes or a scalar's value, in terms of the arguments; None where there is none.
    numbers: tuple[Expr | None, ...] = ()
    is_window: bool = False
    may_repeat: bool = False
    # The most that any of the allocations asks for.
    alignment: int = 1
    # It may be poison, or freed already.
    may_be_absent: bool = False


class Summary(NamedTuple):
    uses: Mapping[Hashable, Use]
    results: tuple[Returned, ...]
    # It may not return.
    may_stop: bool = False
    # The names of the ops whose work may still be going on when it returns.
    tasks: frozenset[str] = frozenset()

    def is_fresh(self, number: int) -> bool:
        """The result is a new allocation that only this result leads to."""
        result = self.results[number]
        others = (other for n, other in enumerate(self.results) if n != number)
        return (
            bool(result.fresh)
            and not (result.shared or result.is_captured)
            and all(result.fresh.isdisjoint(other.fresh) for other in others)
        )


class Overlap(IntEnum):
    NEVER = 0
    ASSUMED_NOT = 1  # Only a caller outside the module could make them overlap.
    MAYBE = 2


@dataclass(eq=False)
class Function:
    op: ir.Operation
    name: str
    # The symbols that its body can name.
    siblings: dict[str, ir.Operation]
    callees: dict[str, Function] = field(default_factory=dict)
    is_called: bool = False
    is_address_taken: bool = False
    is_recursive: bool = False
    # The ops that the input had in it. Stale once it is bufferized.
    input_ops: list[ir.Operation] = field(default_factory=list)

    # What bufferization and the new signature add to the types. Numbers count arguments.
    was_bufferized: bool = False
    # It has tensors that no memref can stand for, so it stays on tensors.
    is_left_on_tensors: bool = False
    read_only: set[int] = field(default_factory=set)
    clobberable: set[int] = field(default_factory=set)
    # The tensor arguments that it may free, or have a callee free.
    freed_tensors: set[int] = field(default_factory=set)
    # The out-params that this run added, each with its dynamic sizes.
    out_params: dict[int, list[Expr]] = field(default_factory=dict)
    # For each result that is to be computed in an argument, that argument.
    donations: dict[int, int] = field(default_factory=dict)
    # The tensor arguments among those.
    tensor_homes: set[int] = field(default_factory=set)
    tensor_results: set[int] = field(default_factory=set)
    # Tensor results that are an argument, untouched.
    passed_through: dict[int, int] = field(default_factory=dict)
    # It copies its results out, or a temporary has moved into a buffer that its callers can see.
    may_read_more: bool = False

    summary: Summary | None = None
    # How the calls in the module make pairs of its shared storage overlap.
    overlaps: dict[frozenset[Hashable], Overlap] = field(default_factory=dict)
    # The arguments for which such a call may pass a view that repeats elements.
    repeating: set[Hashable] = field(default_factory=set)

    @cached_property
    def data_layout(self) -> DataLayout:
        return DataLayout.at(self.op)

    @property
    def has_body(self) -> bool:
        return len(self.op.regions[0].blocks) > 0

    @property
    def has_fixed_signature(self) -> bool:
        return self.is_address_taken or self.is_left_on_tensors or not self.has_body

    @property
    def is_public(self) -> bool:
        visibility = self.op.attributes.get("sym_visibility")
        return visibility is None or visibility.value != "private"

    @property
    def has_outside_callers(self) -> bool:
        return self.is_public or not self.is_called

    @property
    def arguments(self) -> list[ir.Value]:
        return list(self.op.regions[0].blocks[0].arguments)

    @property
    def result_types(self) -> list[ir.Type]:
        return list(self.op.attributes["function_type"].value.results)

    @property
    def workspace(self) -> int | None:
        """The number of its workspace argument."""
        return next(
            (n for n, tags in enumerate(self.argument_attributes()) if WORKSPACE in tags), None
        )

    def sizes_follow_from_inputs(self, leaves: Collection[ir.Value]) -> bool:
        """A size function does not get the out-params, so it can only ask another about them."""
        if not leaves or self.name + RESULT_DIMS in self.siblings:
            return True
        tags = self.argument_attributes()
        return not any(RESULT in tags[ir.BlockArgument(leaf).arg_number] for leaf in leaves)

    def argument_attributes(self) -> list[dict[str, ir.Attribute]]:
        return self._attribute_lists("arg_attrs", len(self.arguments))

    def result_attributes(self) -> list[dict[str, ir.Attribute]]:
        return self._attribute_lists("res_attrs", len(self.result_types))

    def _attribute_lists(self, name: str, length: int) -> list[dict[str, ir.Attribute]]:
        stored = self.op.attributes.get(name) or ()
        lists = [{entry.name: entry.attr for entry in entries} for entries in stored]
        return lists + [{} for _ in range(length - len(lists))]

    def callee_of(self, call: ir.Operation) -> Function | None:
        return self.callees.get(call.attributes["callee"].value)


def find_functions(module: ir.Operation) -> list[Function]:
    """Every `func.func` of `module` and of the modules in it, in the order of the text."""
    functions: list[Function] = []
    elsewhere: list[ir.Operation] = []
    modules = [module]
    for table in modules:
        members = ops_in(table.regions[0].blocks[0])
        symbols = symbols_of(table)
        local = {n: Function(op, n, symbols) for n, op in symbols.items() if op.name == "func.func"}
        functions += local.values()
        modules += [op for op in members if op.name == "builtin.module"]
        elsewhere.append(table)
        for op in members:
            if op.name not in ("func.func", "builtin.module"):
                elsewhere += nested_ops(op)
        for function in local.values():
            function.input_ops = nested_ops(function.op)
            elsewhere += _link_calls(function, local)
    named = {name for op in elsewhere for name in symbols_named_by(op)}
    for function in functions:
        function.is_address_taken = function.name in named
    for group in call_groups(functions):
        for function in group:
            function.is_recursive = len(group) > 1 or function in function.callees.values()
    return functions


def call_groups(functions: list[Function]) -> list[list[Function]]:
    """The functions that have a body, callers first; those that call each other come together."""
    groups = components(functions, lambda function: function.callees.values())
    return [group for group in groups if group[0].has_body]


def ops_outside_functions(module: ir.Operation) -> list[ir.Operation]:
    found = []
    for op in ops_in(module.regions[0].blocks[0]):
        if op.name == "builtin.module":
            found += ops_outside_functions(op)
        elif op.name != "func.func":
            found += nested_ops(op)
    return found


def symbols_of(module: ir.Operation) -> dict[str, ir.Operation]:
    members = ops_in(module.regions[0].blocks[0])
    return {_symbol_name(op): op for op in members if "sym_name" in op.attributes}


def _symbol_name(op: ir.Operation) -> str:
    name = op.attributes["sym_name"]
    return str(getattr(name, "value", name))


def _link_calls(function: Function, local: Mapping[str, Function]) -> list[ir.Operation]:
    """Record the direct calls, and return the ops that may name a function in another way."""
    others = []
    for op in function.input_ops:
        name = op.name
        if name == "func.call" and (callee := local.get(op.attributes["callee"].value)):
            function.callees[callee.name] = callee
            callee.is_called = True
        elif not name.startswith(_SYMBOL_FREE):
            others.append(op)
    return others


def symbols_named_by(op: ir.Operation) -> list[str]:
    names: list[str] = []
    pending = [] if op.name == "memref.global" else list(op.attributes.values())
    for attribute in pending:
        if isinstance(attribute, ir.FlatSymbolRefAttr):
            names.append(attribute.value)
        elif isinstance(attribute, ir.SymbolRefAttr):
            names += attribute.value
        elif isinstance(attribute, ir.ArrayAttr):
            pending += attribute
        elif isinstance(attribute, ir.DictAttr):
            pending += [entry.attr for entry in attribute]
        elif type(attribute) is ir.Attribute or type(attribute).__name__ == "OpaqueAttr":
            # A dialect's own attribute shows its parts only in print.
            names += re.findall(r'@"?([\w$.-]+)', str(attribute))
    return names
