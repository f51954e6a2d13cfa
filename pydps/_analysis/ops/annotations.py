"""What one pass leaves in the IR for later ones. The IR is the only state between passes.

These attributes are private. They are dropped from the input, and none reaches the output.
"""

from mlir import ir

from pydps._mlir.ops import PLACEHOLDER, defining_op, result_number, uses_of

PREFIX = "pydps.tmp."

# On the module, followed by the name of a pass that runs only once: it has.
DONE = PREFIX + "done"

# On a function.
ADDRESS_TAKEN = PREFIX + "address_taken"  # Even if the op that named it has gone since.
LEFT_ON_TENSORS = PREFIX + "left_on_tensors"  # It has tensors that no memref can stand for.
GETS_BUFFERS = PREFIX + "gets_buffers"  # Bufferization changes it, or has.
# The transform scripts pick functions by these.
ON_TENSORS, TOSA, ELEMENTWISE, FUSABLE, HAS_DESTINATIONS = (
    PREFIX + name for name in ("on_tensors", "tosa", "elementwise", "fusable", "has_destinations")
)
READS_BACK = PREFIX + "reads_back"  # It may now read what it wrote to a caller's buffer.

# On an argument that is or was a tensor: it must not change, it may, or it receives a result.
TENSOR_ROLES = READ_ONLY, SCRATCH, DESTINATION = tuple(
    PREFIX + role for role in ("read_only", "scratch", "destination")
)
NEW_OUT_PARAM = PREFIX + "new_out_param"  # Every caller in the module passes it a new buffer.

# On a result.
DONATED = PREFIX + "donated"  # The argument that it is to be computed in.
PASSED_THROUGH = PREFIX + "passed_through"  # The tensor argument that it is, unchanged.
WAS_TENSOR = PREFIX + "was_tensor"

MAY_BE_UNUSED = PREFIX + "may_be_unused"  # On a constant global, of which a copy has gone.

RESPELL = PREFIX + "respell"  # On any op, for the script that its pass is about to run.
OLD_TYPES = PREFIX + "old_types"  # On a TOSA op, while `--shape` changes them.

# On a copy, or on one of these.
MAKERS_OF_BUFFERS = (
    "bufferization.clone",
    "func.call",
    "memref.alloc",
    "memref.alloca",
    "memref.realloc",
)
INTRODUCED = PREFIX + "introduced"  # Neither the input nor One-Shot made it.
STARTS_WRITE = PREFIX + "starts_write"  # It fills the fresh buffer of a tensor write.
NEEDS_FREE = PREFIX + "needs_free"  # The results that nobody frees unless pydps does.
PLACED = PREFIX + "placed"  # A marked copy is among its users. This saves a search of the others.
# On an alloca that was split off another, and on a placeholder in the block of that one.
SPLIT_FROM = PREFIX + "split_from"

# On a placeholder, about its first operand: a value has no attributes of its own.
REFERENCE = PREFIX + "reference"  # A join that the input had on buffers, not on tensors.
OWNER = PREFIX + "owner"  # A join that must free the buffer that it receives.
SIZES = PREFIX + "sizes"  # An out-param. The other operands are its dynamic sizes.
KEPT = PREFIX + "kept"  # A schedule wants the copy into it.
# A former result, to be freed unless it is one of the other operands.
MAY_NEED_FREE = PREFIX + "may_need_free"


def is_annotation(op: ir.Operation) -> bool:
    """Whether it is a placeholder that only holds an annotation."""
    return op.name == PLACEHOLDER and any(name.startswith(PREFIX) for name in op.attributes)


def annotation_on(value: ir.Value, name: str) -> ir.Operation | None:
    users = (user for user, number in uses_of(value) if number == 0)
    return next((user for user in users if name in user.attributes), None)


def needs_free(buffer: ir.Value | None) -> bool:
    op = None if buffer is None else defining_op(buffer)
    return op is not None and result_number(buffer) in list(op.attributes.get(NEEDS_FREE) or ())
