"""What code generation needs to know of a processor."""

from typing import Literal, NamedTuple


class Machine(NamedTuple):
    pointer_bytes: int
    byte_order: Literal["little", "big"]
    # 0 unless it has vectors whose arithmetic is that of its scalars.
    vector_bytes: int
    # Those that can hold values, beside the pointers and counters of a loop.
    registers: int
    # Whether it runs several instructions in a cycle, out of order.
    is_superscalar: bool
