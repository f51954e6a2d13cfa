"""The marks by which a proof reaches the PDLL patterns. Exported libraries rely on these names.

The patterns run last. Until then a scan reads the IR as it will be: it skips the marked ops, and
takes a placed allocation for its home.
"""

from mlir import ir

from pydps._analysis.ops.annotations import PLACED
from pydps._mlir.ops import PLACEHOLDER

# On a copy from an allocation: replace the allocation by the target.
TO_ARG = "pydps.to_arg"
TO_TARGET = "pydps.to_target"
# On a copy to an allocation: replace the allocation by the source.
PLACE = "pydps.place"
# On an op without results, and on an allocation or a placeholder: erase it.
DEAD = "pydps.dead"
UNUSED = "pydps.unused"

# A schedule's marks, on tensor ops. They ask and do not prove, so those of the input count.
# Run the op as early as it can.
EARLY = "pydps.early"
# On a `materialize_in_destination`, or on a concat with the numbers of some parts: do copy.
KEEP_COPY = "pydps.keep_copy"
# On an `scf.for`: the program had no such loop, so no transpose before it was made for its sake.
TILE_LOOP = "pydps.tile_loop"

PLACING = (TO_ARG, TO_TARGET, PLACE)
MARKS = (*PLACING, DEAD, UNUSED)
COPIES = ("memref.copy", "linalg.copy")
ALLOCATIONS = ("memref.alloc", "memref.alloca")


def is_dead(op: ir.Operation) -> bool:
    attributes = op.attributes
    return DEAD in attributes or UNUSED in attributes


def is_marked(op: ir.Operation) -> bool:
    name, attributes = op.name, op.attributes
    if name in COPIES:
        return DEAD in attributes or placed_by(op) is not None
    return (UNUSED if name in ALLOCATIONS or name == PLACEHOLDER else DEAD) in attributes


def placed_by(op: ir.Operation) -> ir.Value | None:
    """The allocation that the patterns will replace by the other operand of `op`, if any."""
    attributes = op.attributes
    if PLACE in attributes:
        return op.operands[1]
    return op.operands[0] if TO_ARG in attributes or TO_TARGET in attributes else None


def home_of(allocation: ir.Operation) -> ir.Value | None:
    """The buffer that the patterns will replace `allocation` by, if it is placed."""
    for use in allocation.result.uses if PLACED in allocation.attributes else ():
        user = use.owner.operation
        if placed_by(user) is not None and use.operand_number == (PLACE in user.attributes):
            return user.operands[1 - use.operand_number]
    return None
