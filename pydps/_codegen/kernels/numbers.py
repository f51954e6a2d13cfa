"""Sizes, strides and addresses: integers where they are known, and formulas where they are not."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from pydps._mlir.building import Builder


@dataclass(frozen=True)
class Formula:
    """An `index` that only the run knows. No op is created until `value_of` asks for it."""

    op: str
    operands: tuple[Number | ir.Value, ...]

    @staticmethod
    def of(value: ir.Value) -> Formula:
        return Formula("", (value,))

    def __add__(self, other: Number) -> Number:
        return self if other == 0 else Formula("arith.addi", (self, other))

    def __mul__(self, other: Number) -> Number:
        return 0 if other == 0 else self if other == 1 else Formula("arith.muli", (self, other))

    def __floordiv__(self, other: int) -> Number:
        return self if other == 1 else Formula("arith.divui", (self, other))

    def __mod__(self, other: int) -> Number:
        return 0 if other == 1 else Formula("arith.remui", (self, other))

    __radd__, __rmul__ = __add__, __mul__


Number = int | Formula


def known(number: Number) -> int | None:
    return number if isinstance(number, int) else None


def value_of(number: Number | ir.Value, builder: Builder) -> ir.Value:
    if isinstance(number, int):
        return builder.index(number)
    if not isinstance(number, Formula):
        return number
    operands = [value_of(each, builder) for each in number.operands]
    return builder.value(number.op, operands, ir.IndexType.get()) if number.op else operands[0]


def base_address(buffer: ir.Value, builder: Builder) -> Formula:
    name = "memref.extract_aligned_pointer_as_index"
    return Formula.of(builder.value(name, [buffer], ir.IndexType.get()))
