"""Decides which results get a destination argument, and adds it to the function and its calls."""

from __future__ import annotations

from dataclasses import dataclass, field

from mlir import ir

from pydps._analysis.convention import RESULT, RETURNED
from pydps._errors import Error
from pydps._mlir.diagnostics import format_diagnostic, position_of
from pydps._mlir.ops import attributes_of
from pydps._stages.tensors import arguments, links, ops
from pydps._stages.tensors.functions import is_public, name_of, returns_of
from pydps._stages.tensors.placement import stays_in_place
from pydps._stages.tensors.sizes import Size, Sizes, evaluate


@dataclass
class Signature:
    """`added` maps results to their dynamic sizes, and `reused` maps results to arguments."""

    function: ir.Operation
    inputs: list[ir.Type]
    results: list[ir.Type]
    tags: list[arguments.Tags]
    added: dict[int, list[Size]] = field(default_factory=dict)
    reused: dict[int, int] = field(default_factory=dict)

    @property
    def positions(self) -> dict[int, int]:
        """The argument that each result in `added` gets."""
        return {result: len(self.inputs) + offset for offset, result in enumerate(self.added)}

    @property
    def has_homes(self) -> bool:
        return bool(self.added or self.reused)

    @property
    def sizes(self) -> list[Size]:
        return [size for sizes in self.added.values() for size in sizes]


def plan_signature(function: ir.Operation, sizes: Sizes) -> Signature:
    old = function.attributes["function_type"].value
    tags = arguments.read_tags(function, len(old.inputs))
    signature = Signature(function, list(old.inputs), list(old.results), tags)
    settled = arguments.results_with_homes(tags)
    for result, type_ in enumerate(signature.results):
        # An encoding, such as a sparse one, may make the storage depend on the contents.
        if not isinstance(type_, ir.RankedTensorType) or type_.encoding or result in settled:
            continue
        argument = _own_destination(signature, result)
        if argument is not None:
            signature.reused[result] = argument
            continue
        dims = [sizes.of_result(function, result, dim) for dim in ops.dynamic_dims(type_)]
        if None not in dims:
            signature.added[result] = [size for size in dims if size]
    return signature


def _own_destination(signature: Signature, result: int) -> int | None:
    """The argument that the result is computed in on every path, if it may be overwritten."""
    values = [op.operands[result] for op in returns_of(signature.function)]
    starts = set(map(links.chain_start, values))
    for position, argument in enumerate(ops.body(signature.function).arguments):
        if starts == {argument} and position not in signature.reused.values():
            writable = arguments.writability(signature.tags[position])
            is_pure = writable is not False and arguments.is_pure_destination(argument)
            return position if is_pure or (writable and all(map(stays_in_place, values))) else None
    return None


def change_signature(signature: Signature) -> None:
    function, i64 = signature.function, ir.IntegerType.get_signless(64)
    writable = {arguments.WRITABLE: ir.BoolAttr.get(True)}
    tags = [dict(each) for each in signature.tags]
    for result, position in signature.reused.items():
        tags[position][RETURNED] = ir.ArrayAttr.get([ir.IntegerAttr.get(i64, result)])
        tags[position].update(writable)
    for result in signature.added:
        ops.body(function).add_argument(signature.results[result], function.location)
        tags.append({RESULT: ir.IntegerAttr.get(i64, result), **writable})
    inputs = [argument.type for argument in ops.body(function).arguments]
    new = ir.FunctionType.get(inputs, signature.results)
    function.attributes["function_type"] = ir.TypeAttr.get(new)
    if any(tags):
        function.attributes["arg_attrs"] = arguments.tags_attribute(tags)
    if signature.sizes and is_public(function):
        _add_size_function(signature)


def pass_destinations(call: ir.Operation, signature: Signature) -> ir.Operation:
    """Replace `call` by one that passes a new `tensor.empty` for each added argument."""
    operands = list(call.operands)
    sizes = iter(evaluate(signature.sizes, operands, call))
    for result, dims in signature.added.items():
        shape = [next(sizes) for _ in dims]
        operands.append(ops.create("tensor.empty", call, shape, signature.results[result]))
    attributes = attributes_of(call)
    if "arg_attrs" in attributes:
        tags = arguments.read_tags(call, len(call.operands)) + [{} for _ in signature.added]
        attributes["arg_attrs"] = arguments.tags_attribute(tags)
    new = ir.Operation.create(
        "func.call",
        results=signature.results,
        operands=operands,
        attributes=attributes,
        loc=call.location,
        ip=ir.InsertionPoint(call),
    ).operation
    for old_result, new_result in zip(call.results, new.results, strict=True):
        old_result.replace_all_uses_with(new_result)
    call.erase()
    return new


def _add_size_function(signature: Signature) -> None:
    function = signature.function
    name = f"{name_of(function)}_result_dims"
    if name in ir.SymbolTable(function.parent):
        message = f"pydps needs the name @{name} for the sizes of this function's results"
        raise Error(format_diagnostic(position_of(function.location), "error", message))
    type_ = ir.FunctionType.get(signature.inputs, [ir.IndexType.get()] * len(signature.sizes))
    with function.location:
        helper = ir.Operation.create(
            "func.func",
            attributes={
                "sym_name": ir.StringAttr.get(name),
                "function_type": ir.TypeAttr.get(type_),
            },
            regions=1,
            ip=ir.InsertionPoint(function),
        ).operation
        helper.move_after(function)
        block = ir.Block.create_at_start(helper.regions[0], signature.inputs)
        anchor = ir.Operation.create("func.return", ip=ir.InsertionPoint(block)).operation
        values = evaluate(signature.sizes, list(block.arguments), anchor)
        ir.Operation.create("func.return", operands=values, ip=ir.InsertionPoint(anchor))
        anchor.erase()
