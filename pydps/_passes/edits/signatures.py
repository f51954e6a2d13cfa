"""Writes signatures, calls and size functions into the IR."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.model.symbolic import Expr
from pydps._analysis.ops.annotations import NEEDS_FREE, needs_free
from pydps._convention import RESULT, RESULT_DIMS, Signature
from pydps._mlir.building import Builder, after, rebuild
from pydps._mlir.ops import DYNAMIC, body, shape_of
from pydps._passes.edits.emitter import Emitter
from pydps._passes.edits.llvm_claims import IS_RETURNED, drop_claims
from pydps._passes.run import Run


def write_signature(function: ir.Operation, signature: Signature) -> None:
    """Set the function's type and tags. Its block arguments and returns must match them."""
    attributes = function.attributes
    attributes["function_type"] = ir.TypeAttr.get(signature.type)
    for name, parameters in (("arg_attrs", signature.arguments), ("res_attrs", signature.results)):
        if any(each.tags for each in parameters):
            attributes[name] = ir.ArrayAttr.get([ir.DictAttr.get(dict(p.tags)) for p in parameters])
        elif name in attributes:
            del attributes[name]


def change_signature(function: Function, new: Signature) -> None:
    """As `write_signature`, but drop the promises to LLVM that the new types make false."""
    old = function.signature.type
    if new.type != old:
        drop_claims(function.op)
    if new.type.results != old.results:
        new = replace(new, arguments=tuple(each.without(IS_RETURNED) for each in new.arguments))
    write_signature(function.op, new)


def insert_arguments(function: Function, types: Iterable[ir.Type], at: int) -> list[ir.Value]:
    """Add block arguments at `at`. The bindings can only append, so later ones are made anew."""
    block, later = body(function.op), function.arguments[at:]
    added = [block.add_argument(type_, function.op.location) for type_ in types]
    for argument in later:
        argument.replace_all_uses_with(block.add_argument(argument.type, argument.location))
        block.erase_argument(at)
    return added


def rebuild_call(
    call: ir.Operation, added: Sequence[ir.Value], at: int, kept: Sequence[int]
) -> ir.Operation:
    """Pass more operands from position `at`, and keep some results. The others have no uses."""
    operands, changed = list(call.operands), {}
    operands[at:at] = added
    if "arg_attrs" in call.attributes:
        entries = list(call.attributes["arg_attrs"])
        entries[at:at] = [ir.DictAttr.get({})] * len(added)
        changed["arg_attrs"] = ir.ArrayAttr.get(entries)
    if "res_attrs" in call.attributes:
        changed["res_attrs"] = ir.ArrayAttr.get([call.attributes["res_attrs"][n] for n in kept])
    if NEEDS_FREE in call.attributes:
        numbers = [new for new, old in enumerate(kept) if needs_free(call.results[old])]
        changed[NEEDS_FREE] = ir.DenseI64ArrayAttr.get(numbers)
    return rebuild(call, operands, kept, **changed)


def callers_emitter(call: ir.Operation, callee: Function, *, may_stop: bool) -> Emitter:
    """An emitter that computes, before `call`, expressions of the callee's arguments."""
    actuals = dict(zip(callee.arguments, call.operands, strict=False))
    return Emitter(Builder.before(call), actuals, is_unguarded=may_stop)


def declare_size_function(run: Run, function: Function, name: str) -> ir.Operation:
    """Add a function beside `function`, as visible as that. It is yet to get its type."""
    if name in function.siblings:
        message = f"pydps needs the name @{name} for the sizes of @{function.name}; rename this"
        raise run.error(function.siblings[name], message)
    attributes = {"sym_name": ir.StringAttr.get(name)}
    for inherited in ("llvm.emit_c_interface", "sym_visibility"):
        if inherited in function.op.attributes:
            attributes[inherited] = function.op.attributes[inherited]
    last = function.siblings.get(function.name + RESULT_DIMS, function.op)
    op = Builder(after(last), function.op.location).op(
        "func.func", attributes=attributes, regions=1
    )
    function.siblings[name] = op
    return op


def add_size_function(
    run: Run, function: Function, suffix: str, sizes: Sequence[Expr], numbers: Iterable[int]
) -> None:
    """Add a function such as `@f_result_dims`, which takes those arguments and returns `sizes`."""
    op, arguments = declare_size_function(run, function, function.name + suffix), function.arguments
    inputs = [arguments[number] for number in numbers]
    types = [argument.type for argument in inputs]
    signature = ir.FunctionType.get(types, [ir.IndexType.get()] * len(sizes))
    op.attributes["function_type"] = ir.TypeAttr.get(signature)
    builder, parameters = Builder.in_new_block(op.regions[0], types)
    out_params = [arguments[number] for number in function.signature.arguments_with(RESULT)]
    sizer = _Sizer(builder, function.name + RESULT_DIMS, parameters, out_params)
    renamed: Mapping[ir.Value, ir.Value] = dict(zip(inputs, parameters, strict=True))
    summary = run.program.summaries.get(function)
    emitter = Emitter(
        builder, renamed, sizer.size_of, is_unguarded=bool(summary and summary.may_stop)
    )
    builder.op("func.return", emitter.values(sizes))


class _Sizer:
    """Gives a size function the sizes of buffers. For an out-param it calls `@f_result_dims`."""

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
