"""Asks at run time whether two operands overlap, where nothing else tells."""

from collections.abc import Sequence

from mlir import ir

from pydps._codegen.kernels.nests import Nest, Operand
from pydps._codegen.kernels.numbers import Formula, Number, value_of
from pydps._mlir.building import Builder, integer

_UNSIGNED_AT_MOST = 7


def check_apart(nest: Nest, pairs: Sequence[tuple[int, int]], builder: Builder) -> ir.Value:
    bit = ir.IntegerType.get_signless(1)
    numbers = sorted({number for pair in pairs for number in pair})
    spans = {n: [value_of(end, builder) for end in _span(nest, nest.operands[n])] for n in numbers}

    def is_below(first: int, second: int) -> ir.Value:
        ends = [spans[first][1], spans[second][0]]
        return builder.value("arith.cmpi", ends, bit, predicate=integer(_UNSIGNED_AT_MOST))

    result = builder.all_of(())
    for first, second in pairs:
        either = builder.value("arith.ori", [is_below(first, second), is_below(second, first)], bit)
        result = builder.value("arith.andi", [result, either], bit)
    return result


def _span(nest: Nest, operand: Operand) -> tuple[Number, Number]:
    """The address of its first byte, and that after its last."""
    low, high = operand.address, operand.address + operand.element_bytes
    for loop in nest.loops:
        reach = (nest.extents[loop] + -1) * operand.strides[loop] * operand.element_bytes
        if isinstance(operand.strides[loop], int):
            high += reach
        else:
            low += Formula("arith.minsi", (reach, 0))
            high += Formula("arith.maxsi", (reach, 0))
    return low, high
