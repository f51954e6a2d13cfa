"""The calling convention in IR: its tags, changed signatures and calls, and size functions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import count, islice

from mlir import ir

from pydps._analysis.convention import RESULT, RESULT_DIMS, RETURNED, WORKSPACE
from pydps._analysis.functions import Function
from pydps._analysis.program import Program
from pydps._analysis.symbolic import Expr
from pydps._errors import Error
from pydps._mlir.diagnostics import format_diagnostic
from pydps._mlir.ops import DYNAMIC, Builder, after, rebuild, shape_of
from pydps._stages.emit import Emitter
from pydps._stages.llvm_claims import (
    as_dict,
    drop_memory_claims,
    for_other_results,
    for_written_argument,
)

Tags = dict[str, ir.Attribute]


def returned_in(tags: Tags) -> list[int]:
    numbers = tags.get(RETURNED)
    entries = numbers if isinstance(numbers, ir.ArrayAttr) else ()
    return [entry.value for entry in entries if isinstance(entry, ir.IntegerAttr)]


def original_result_numbers(function: Function) -> list[int]:
    """The number that each result had before an earlier run moved others into arguments."""
    taken: set[int | None] = set()
    for tags in function.argument_attributes():
        taken.update(returned_in(tags), [getattr(tags.get(RESULT), "value", None)])
    return list(islice((n for n in count() if n not in taken), len(function.result_types)))


def set_signature(
    function: Function,
    results: Sequence[ir.Type],
    argument_tags: Sequence[Tags],
    result_tags: Sequence[Tags],
) -> None:
    """The argument types are those that the body has now."""
    attributes = function.op.attributes
    inputs = [argument.type for argument in function.arguments]
    signature = ir.TypeAttr.get(ir.FunctionType.get(inputs, list(results)))
    if signature != attributes["function_type"]:
        drop_memory_claims(function.op)
    if list(results) != function.result_types:
        argument_tags = [for_other_results(tags) for tags in argument_tags]
    attributes["function_type"] = signature
    written = {*function.clobberable, *function.donations.values()}
    argument_tags = [
        for_written_argument(tags) if number in written else tags
        for number, tags in enumerate(argument_tags)
    ]
    for name, lists in (("arg_attrs", argument_tags), ("res_attrs", result_tags)):
        if any(lists):
            attributes[name] = ir.ArrayAttr.get([ir.DictAttr.get(tags) for tags in lists])
        elif name in attributes:
            del attributes[name]


def rebuild_call(
    program: Program, call: ir.Operation, added: Sequence[ir.Value], at: int, kept: Sequence[int]
) -> None:
    """Pass more operands from position `at`, and keep some results. The others have no uses."""
    operands, changed = list(call.operands), {}
    operands[at:at] = added
    if "arg_attrs" in call.attributes:
        entries = [
            ir.DictAttr.get(for_other_results(as_dict(e))) for e in call.attributes["arg_attrs"]
        ]
        entries[at:at] = [ir.DictAttr.get({})] * len(added)
        changed["arg_attrs"] = ir.ArrayAttr.get(entries)
    if "res_attrs" in call.attributes:
        changed["res_attrs"] = ir.ArrayAttr.get([call.attributes["res_attrs"][n] for n in kept])
    owed = program.ledger.owed_frees
    is_owed = [call.results[number] in owed for number in kept]
    owed.difference_update(call.results)
    new = rebuild(call, operands, kept, **changed)
    drop_memory_claims(new)
    owed.update(result for result, owes in zip(new.results, is_owed, strict=True) if owes)


def callers_emitter(call: ir.Operation, callee: Function) -> Emitter:
    """Computes, before `call`, expressions over the callee's arguments."""
    actuals = dict(zip(callee.arguments, call.operands, strict=False))
    return Emitter(Builder.before(call), actuals, is_unguarded=_may_stop(callee))


def _may_stop(function: Function) -> bool:
    return bool(function.summary and function.summary.may_stop)


def add_size_function(
    program: Program, function: Function, suffix: str, sizes: Sequence[Expr]
) -> None:
    """A function of the original arguments that returns `sizes`."""
    name, location = function.name + suffix, function.op.location
    if name in function.siblings:
        position = program.locate(function.siblings[name].location)
        message = f"pydps needs the name @{name} for the sizes of @{function.name}; rename this"
        raise Error(format_diagnostic(position, "error", message))
    pairs = list(zip(function.arguments, function.argument_attributes(), strict=True))
    inputs = [argument for argument, tags in pairs if RESULT not in tags and WORKSPACE not in tags]
    types = [argument.type for argument in inputs]
    signature = ir.FunctionType.get(types, [ir.IndexType.get()] * len(sizes))
    attributes = {"sym_name": ir.StringAttr.get(name), "function_type": ir.TypeAttr.get(signature)}
    for inherited in ("llvm.emit_c_interface", "sym_visibility"):
        if inherited in function.op.attributes:
            attributes[inherited] = function.op.attributes[inherited]
    last = function.siblings.get(function.name + RESULT_DIMS, function.op)
    op = Builder(after(last), location).op("func.func", attributes=attributes, regions=1)
    function.siblings[name] = op
    block = op.regions[0].blocks.append(*types, arg_locs=[location] * len(types))
    builder = Builder(ir.InsertionPoint(block), location)
    out_params = [argument for argument, tags in pairs if RESULT in tags]
    sizer = _Sizer(builder, function.name + RESULT_DIMS, list(block.arguments), out_params)
    renamed: Mapping[ir.Value, ir.Value] = dict(zip(inputs, block.arguments, strict=True))
    emitter = Emitter(builder, renamed, sizer.size_of, is_unguarded=_may_stop(function))
    builder.op("func.return", emitter.values(sizes))


class _Sizer:
    """A size function does not get the out-params, so it asks for their sizes."""

    def __init__(
        self, builder: Builder, result_dims: str, inputs: list[ir.Value], out_params: list[ir.Value]
    ) -> None:
        self._builder, self._result_dims, self._inputs = builder, result_dims, inputs
        self._axes = [
            (buffer, axis)
            for buffer in out_params
            for axis, size in enumerate(shape_of(buffer.type))
            if size == DYNAMIC
        ]
        self._call: ir.Operation | None = None

    def size_of(self, buffer: ir.Value, axis: int) -> ir.Value:
        if (buffer, axis) not in self._axes:
            return self._builder.dim(buffer, axis)
        if self._call is None:
            callee = {"callee": ir.FlatSymbolRefAttr.get(self._result_dims)}
            results = [ir.IndexType.get()] * len(self._axes)
            self._call = self._builder.op("func.call", self._inputs, results, callee)
        return self._call.results[self._axes.index((buffer, axis))]
