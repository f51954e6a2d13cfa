"""What a function does to its arguments, and the attributes that say so."""

from __future__ import annotations

from mlir import ir

from pydps._analysis.convention import RESULT, RETURNED
from pydps._mlir.ops import uses_of
from pydps._stages.tensors import links, ops

WRITABLE = "bufferization.writable"

Tags = dict[str, ir.Attribute]

_READING_OPS = ("tensor.extract", "tensor.rank", "vector.transfer_read")


def read_tags(op: ir.Operation, count: int) -> list[Tags]:
    if "arg_attrs" not in op.attributes:
        return [{} for _ in range(count)]
    return [
        {tags[i].name: tags[i].attr for i in range(len(tags))}
        for tags in op.attributes["arg_attrs"]
    ]


def tags_attribute(tags: list[Tags]) -> ir.Attribute:
    return ir.ArrayAttr.get([ir.DictAttr.get(each) for each in tags])


def results_with_homes(tags: list[Tags]) -> set[int]:
    """The results that an earlier run gave an argument."""
    numbers = [each.get(RESULT) for each in tags]
    for each in tags:
        if isinstance(each.get(RETURNED), ir.ArrayAttr):
            numbers += each[RETURNED]
    return {number.value for number in numbers if isinstance(number, ir.IntegerAttr)}


def writability(tags: Tags) -> bool | None:
    flag = tags.get(WRITABLE)
    return bool(flag.value) if isinstance(flag, ir.BoolAttr) else None


def is_pure_destination(argument: ir.Value) -> bool:
    """Whether its only use is as the `outs` of an op that overwrites it without reading it."""
    uses = uses_of(argument)
    return len(uses) == 1 and links.is_destination(*uses[0]) and links.overwrites(*uses[0])


def exposing_uses(argument: ir.Value) -> list[tuple[ir.Operation, int]]:
    """Where One-Shot Bufferize might overwrite it, though the program does not ask for that."""
    exposing, pending = [], [argument]
    while pending:
        for op, index in ops.data_uses(pending.pop()):
            if op.name == links.MATERIALIZE and index == 1:
                return []
            if op.name in links.VIEW_OPS:
                pending.append(op.result)
            elif links.is_destination(op, index) or not _only_reads_its_inputs(op):
                exposing.append((op, index))
    return exposing


def _only_reads_its_inputs(op: ir.Operation) -> bool:
    has_destination = links.destination_index(op, 0) is not None
    return op.name in _READING_OPS or (has_destination and not op.name.startswith("scf."))
