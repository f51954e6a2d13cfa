"""Finds a module's functions, their calls, and the functions whose signatures are fixed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from mlir import ir

from pydps._analysis.graphs import components, post_order
from pydps._mlir.ops import Builder, attributes_of, nested_ops, terminator_of
from pydps._stages.tensors import ops


def name_of(function: ir.Operation) -> str:
    return str(function.attributes["sym_name"].value)


def is_public(function: ir.Operation) -> bool:
    attributes = function.attributes
    return "sym_visibility" not in attributes or attributes["sym_visibility"].value == "public"


def returns_of(function: ir.Operation) -> list[ir.Operation]:
    exits = (terminator_of(block) for block in function.regions[0].blocks)
    return [op for op in exits if op.name == "func.return"]


def single_return(function: ir.Operation) -> ir.Operation:
    """Join the returns in one block. One-Shot Bufferize cannot tell that only one of them runs."""
    first, *others = returns = returns_of(function)
    if not others:
        return first
    last_block = list(function.regions[0].blocks)[-1]
    exit_block, results = last_block.create_after(), list(first.operands)
    varying = [i for i, v in enumerate(results) if any(op.operands[i] != v for op in others)]
    for index in varying:
        results[index] = exit_block.add_argument(results[index].type, first.location)
    joined = Builder(ir.InsertionPoint(exit_block), first.location).op("func.return", results)
    for op in returns:
        passed = [op.operands[index] for index in varying]
        Builder.before(op).op("cf.br", passed, successors=[exit_block])
        op.erase()
    return joined


def separate_edges(function: ir.Operation) -> None:
    """Undo the merging of equal blocks, which MLIR's pattern driver does along the way.

    One-Shot Bufferize fails on a branch that passes tensors to one block twice.
    """
    for block in list(function.regions[0].blocks):
        branch = terminator_of(block)
        targets = list(branch.successors)
        for index, target in enumerate(targets):
            if target in targets[:index] and any(map(ops.is_ranked_tensor, target.arguments)):
                types = [argument.type for argument in target.arguments]
                edge = block.create_after(*types, arg_locs=[branch.location] * len(types))
                builder = Builder(ir.InsertionPoint(edge), branch.location)
                builder.op("cf.br", list(edge.arguments), successors=[target])
                branch.successors[index] = edge


class Functions:
    def __init__(self, module: ir.Operation) -> None:
        everything = nested_ops(module)
        declared = [op for op in everything if op.name == "func.func"]
        self.defined = [op for op in declared if len(op.regions[0].blocks)]
        self._scopes: dict[ir.Block, dict[str, ir.Operation]] = defaultdict(dict)
        for function in declared:
            self._scopes[function.block][name_of(function)] = function
        self._calls: dict[ir.Block, list[ir.Operation]] = defaultdict(list)
        self._mentioned: set[str] = set()
        for op in everything:
            attributes = attributes_of(op)
            if op.name == "func.call":
                if (callee := self.callee_of(op)) is not None:
                    self._calls[ops.body(callee)].append(op)
                del attributes["callee"]
            for attribute in attributes.values():
                self._mentioned.update(_symbols_in(attribute))
        self._callers = {
            callee: [
                caller for caller in map(_entry_around, self._calls[callee]) if caller is not None
            ]
            for callee in map(ops.body, self.defined)
        }
        cycles = components(list(self._callers), self._callers.__getitem__)
        self._cycles = {entry: number for number, cycle in enumerate(cycles) for entry in cycle}

    def and_callers(self, functions: Iterable[ir.Operation]) -> set[ir.Block]:
        """The entry blocks of these, and of all functions from which calls lead to one."""
        return set(post_order(map(ops.body, functions), self._callers.__getitem__))

    def is_recursive(self, call: ir.Operation) -> bool:
        """Whether the callee may call the caller again."""
        return self._cycles.get(_entry_around(call)) == self._cycles[ops.body(self.callee_of(call))]

    def callee_of(self, call: ir.Operation) -> ir.Operation | None:
        """The function that `call` names, if it has a body."""
        outer = call
        while outer.parent.parent is not None and outer.block not in self._scopes:
            outer = outer.parent
        callee = self._scopes[outer.block].get(call.attributes["callee"].value)
        return callee if callee is not None and len(callee.regions[0].blocks) else None

    def calls_of(self, function: ir.Operation) -> list[ir.Operation]:
        """The calls as they were when the module was read."""
        return self._calls[ops.body(function)]

    def keeps_signature(self, function: ir.Operation) -> bool:
        """Whether anything but a direct call may name it."""
        return name_of(function) in self._mentioned


def _entry_around(op: ir.Operation) -> ir.Block | None:
    """The entry block of the `func.func` that holds `op`, if one does."""
    while op is not None and op.name != "func.func":
        op = op.parent
    return None if op is None else ops.body(op)


def _symbols_in(attribute: ir.Attribute) -> Iterator[str]:
    if isinstance(attribute, ir.FlatSymbolRefAttr):
        yield attribute.value
    elif isinstance(attribute, ir.SymbolRefAttr):
        yield attribute.value[-1]
    elif isinstance(attribute, ir.ArrayAttr):
        for element in attribute:
            yield from _symbols_in(element)
    elif isinstance(attribute, ir.DictAttr):
        for index in range(len(attribute)):
            yield from _symbols_in(attribute[index].attr)
