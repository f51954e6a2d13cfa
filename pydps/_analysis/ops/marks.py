"""The marks by which a proof reaches the PDLL patterns. Exported libraries rely on these names.

The patterns run last. Until then a scan reads the IR as it will be: it skips the marked ops, and
takes a placed allocation for its home.
"""

from mlir import ir

# On a copy from an allocation: replace the allocation by the target.
TO_ARG = "pydps.to_arg"
TO_TARGET = "pydps.to_target"
# On a copy to an allocation: replace the allocation by the source.
PLACE = "pydps.place"
# On an op without results, and on an allocation or a placeholder: erase it.
DEAD = "pydps.dead"
UNUSED = "pydps.unused"

PLACING = (TO_ARG, TO_TARGET, PLACE)
MARKS = (*PLACING, DEAD, UNUSED)
COPIES = ("memref.copy", "linalg.copy")
ALLOCATIONS = ("memref.alloc", "memref.alloca")


def is_dead(op: ir.Operation) -> bool:
    attributes = op.attributes
    return DEAD in attributes or UNUSED in attributes


def is_marked(op: ir.Operation) -> bool:
    return is_dead(op) or placed_by(op) is not None


def placed_by(op: ir.Operation) -> ir.Value | None:
    """The allocation that the patterns will replace by the other operand of `op`, if any."""
    if op.name not in COPIES:
        return None
    mark = next((mark for mark in PLACING if mark in op.attributes), None)
    return None if mark is None else op.operands[mark == PLACE]


def home_of(allocation: ir.Value) -> ir.Value | None:
    """The buffer that the patterns will replace `allocation` by, if it is placed."""
    for use in allocation.uses:
        user = use.owner.operation
        if (placed := placed_by(user)) is not None and placed == allocation:
            return user.operands[1 - use.operand_number]
    return None
