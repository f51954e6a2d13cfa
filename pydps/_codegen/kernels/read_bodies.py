"""Reads the body of a structured op as a value, by which equal ops can be recognized."""

from collections.abc import Mapping, Sequence

from mlir import ir

from pydps._analysis.ops.effects import only_computes
from pydps._analysis.ops.inexact_folders import may_fold_inexactly
from pydps._codegen.kernels.nests import Body, Step
from pydps._mlir.ops import attributes_of, defining_op, ops_in

# A kernel's `index` may be narrower than the program's, so it computes on these alone.
_NUMBERS = (ir.ComplexType, ir.FloatType, ir.IntegerType)
_NO_ATTRIBUTES: Mapping[str, ir.Attribute] = {}


def is_portable(block: ir.Block) -> bool:
    """Whether the body does the same wherever it runs, and in whichever iteration."""
    *ops, end = ops_in(block)
    values = (value for op in (*ops, end) for value in (*op.operands, *op.results))
    return (
        all(only_computes(op) or op.name == "cf.assert" for op in ops)
        and all(isinstance(value.type, _NUMBERS) for value in values)
        and not any(map(may_fold_inexactly, ops))
    )


def in_memory(element: ir.Type) -> ir.Type:
    """An integer of less than a byte takes a whole one."""
    is_narrow = isinstance(element, ir.IntegerType) and element.width < 8
    return ir.IntegerType.get_signless(8) if is_narrow else element


def read_body(
    block: ir.Block, elements: Sequence[ir.Type], sources: Mapping[ir.Value, int | ir.Value]
) -> tuple[Body, tuple[ir.Value, ...]]:
    """The body, and the scalars that it takes from outside.

    `sources` gives each argument of the block the number of an operand, or else a scalar.
    """
    ops = ops_in(block)
    used = dict.fromkeys(sources.get(value, value) for op in ops for value in op.operands)
    inside = {result for op in ops for result in op.results}
    outside = [each for each in used if not isinstance(each, int) and each not in inside]
    constants = [op for op in map(defining_op, outside) if op and op.name == "arith.constant"]
    scalars = tuple(each for each in outside if all(each != op.result for op in constants))
    writer = _Writer([*map(in_memory, elements), *(each.type for each in scalars)])
    numbers: dict[object, int] = {each: len(elements) + n for n, each in enumerate(scalars)}
    for number in (each for each in used if isinstance(each, int)):
        numbers[number] = writer.resized(number, "arith.trunci", elements[number])

    def operands_of(op: ir.Operation) -> list[int]:
        return [numbers[sources.get(value, value)] for value in op.operands]

    for op in (*constants, *ops[:-1]):
        attributes = {name: each for name, each in attributes_of(op).items() if name != "fastmath"}
        types = [result.type for result in op.results]
        made = writer.add(op.name, operands_of(op), types, attributes)
        numbers.update(zip(op.results, made, strict=True))
    yielded = [
        writer.resized(number, "arith.extui", in_memory(writer.types[number]))
        for number in operands_of(ops[-1])
    ]
    return Body(tuple(writer.steps), tuple(yielded), tuple(writer.types)), scalars


class _Writer:
    def __init__(self, types: list[ir.Type]) -> None:
        self.types = types
        self.steps: list[Step] = []

    def add(
        self,
        name: str,
        operands: Sequence[int],
        types: Sequence[ir.Type],
        attributes: Mapping[str, ir.Attribute] = _NO_ATTRIBUTES,
    ) -> tuple[int, ...]:
        results = tuple(range(len(self.types), len(self.types) + len(types)))
        self.types += types
        self.steps.append(Step(name, tuple(operands), ir.DictAttr.get(dict(attributes)), results))
        return results

    def resized(self, number: int, name: str, type_: ir.Type) -> int:
        return number if self.types[number] == type_ else self.add(name, [number], [type_])[0]
