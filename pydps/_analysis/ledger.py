"""What the stages have done so far, and what the IR alone does not show.

Rewrites are recorded as marks, and only applied at the very end. Until then a scan reads the IR as
it will be: it skips retired ops, and takes a placed allocation for its home.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from mlir import ir


@dataclass
class Ledger:
    # For each placed allocation, the marked copy that joins it to its home.
    placed: dict[ir.Value, ir.Operation] = field(default_factory=dict)
    # The addresses of the ops that will be erased.
    retired: set[int] = field(default_factory=set)
    # The addresses of the allocations and copies that neither the input nor One-Shot made.
    introduced: set[int] = field(default_factory=set)
    # The addresses of the copies that fill a write's fresh buffer. They go whatever the patterns.
    fresh_copies: set[int] = field(default_factory=set)
    # Allocations that nobody frees unless pydps does, even if their address is captured.
    owed_frees: set[ir.Value] = field(default_factory=set)
    # Each alloca that was split off another, with the block that the first one was in.
    split_allocas: dict[ir.Value, ir.Block] = field(default_factory=dict)
    # Retired ops whose operand is a join that the input had on buffers, not on tensors.
    reference_tags: list[ir.Operation] = field(default_factory=list)
    # Retired ops whose operand is a join that owns the buffer that it receives.
    owner_tags: list[ir.Operation] = field(default_factory=list)
    # Retired ops at a return: a former result that may need a free, then the results before it.
    result_tags: list[ir.Operation] = field(default_factory=list)

    def home_of(self, allocation: ir.Value) -> ir.Value | None:
        mark = self.placed.get(allocation)
        if mark is None:
            return None
        first, second = mark.operands
        return second if first == allocation else first
