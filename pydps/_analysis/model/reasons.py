"""Why a copy or an allocation stays. The codes are stable: reports store them."""

from enum import Enum
from typing import NamedTuple

from pydps._analysis.model.order import Node

# A refusal shows only that pydps has no proof. `_report/advice.py` adds what it can prove or try.
NO_WAY = "pydps finds no way to do without it"


class Reason(Enum):
    """Each is three texts: what is the matter, a note at the op in the way, and what would help."""

    NO_TEMPORARY = (
        "neither side is a whole temporary, so neither can move into the other",
        "",
        NO_WAY,
    )
    SAME_BUFFER = ("it moves data within one buffer", "", NO_WAY)
    OLD_VALUE_NEEDED = (
        "writing in place would destroy contents that are still needed",
        "the old contents are needed here",
        f"use them before the temporary is written; in this order, {NO_WAY}",
    )
    OVERWRITTEN = (
        "the other buffer is overwritten while the temporary is still needed",
        "it is overwritten here",
        f"overwrite it later; in this order, {NO_WAY}",
    )
    OVERLAP = (
        "one op would read and write the same bytes at different indices",
        "this op uses both buffers",
        NO_WAY,
    )
    MAY_ALIAS = (
        "another buffer, which may overlap, is used in between",
        "it is used here",
        "pass buffers that do not overlap, or move that op away; pydps cannot tell what it touches",
    )
    READ_ONLY = (
        "the temporary is written, and the other buffer must not be",
        "the temporary is written here",
        f"let it be overwritten (bufferization.writable); otherwise {NO_WAY}",
    )
    ESCAPES = (
        "the buffer's address is observed or kept",
        "this op may keep it",
        "use the buffer only while it is in sight; pydps does not follow a kept address",
    )
    BEHIND_TENSOR = (
        "a tensor is made from the buffer",
        "the tensor is made here",
        "lower the ops that cannot be bufferized first",
    )
    CARRIED = (
        "control flow decides which allocation a value is, and when it is freed",
        "the buffer is passed on here",
        "bound its size, and do not use its old name once it is passed on; pydps can share it "
        "only then",
    )
    FREED = (
        "the other buffer is freed too early",
        "it is freed here",
        "free it after the temporary's last use",
    )
    NOT_AVAILABLE = (
        "the other buffer is not known yet when the temporary is first used",
        "it depends on this op",
        "compute its sizes and offsets before the temporary's producer",
    )
    CONDITIONAL = (
        "the other buffer is only known to fit on some of the paths that use the temporary",
        "this can run without the copy",
        "allocate the temporary with the other buffer's sizes, or on the same paths as the copy",
    )
    LAYOUT = (
        "a user of the temporary cannot take the other buffer's layout",
        "this op needs the layout that it has",
        "let that op take a strided buffer",
    )
    IDENTITY_LAYOUTS = (
        "removing it would give an op a strided buffer",
        "",
        NO_WAY,
    )
    MEMORY_SPACE = ("the buffer is in another memory space", "", NO_WAY)
    ALIGNMENT = (
        "an op relies on an alignment that the other buffer is not known to have",
        "this op relies on it",
        "drop the allocation's alignment if that op does not need it",
    )
    PARALLEL = (
        "parallel iterations would come to share bytes",
        "the iterations of this op run in parallel",
        "make the loop sequential, or let the arguments bound its trip count",
    )
    UNSUPPORTED_TYPE = (
        "the buffer is unranked or empty, or has an unusual layout or element type",
        "",
        "use a ranked buffer with a strided layout",
    )
    NOT_MODELED = (
        "pydps leaves reallocations, and clones with unusual layouts, alone",
        "this is the op",
        "spell it as memref.alloc and memref.copy",
    )
    OUTSIDE_FUNCTION = ("it is not in a func.func", "", "move it into a func.func")
    PATTERN_OFF = ("the pattern that removes it is switched off", "", NO_WAY)
    SCHEDULED = (
        "the schedule keeps it, so that a larger buffer is live for less time",
        "",
        "leave out --minimize-memory, if time matters more",
    )
    INTERMEDIATE = ("it holds an intermediate value", "", NO_WAY)
    DATA_DEPENDENT_SIZE = (
        "its size does not follow from the arguments' shapes and scalars alone",
        "the size depends on this op",
        "allocate an upper bound, and pass the size separately",
    )
    RETURNED = (
        "it is returned, and other code relies on this very buffer",
        "it is returned here",
        "let callers use the result as a value",
    )
    RECURSION = ("the function is recursive, so no workspace is big enough", "", "use a loop")
    FIXED_SIGNATURE = (
        "the function's signature is fixed: its address is taken, or an earlier run set it",
        "",
        "call the function directly, or start from the original program",
    )

    def __init__(self, message: str, at_blocker: str, remedy: str) -> None:
        self.message, self.at_blocker, self.remedy = message, at_blocker, remedy

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")


class Refusal(NamedTuple):
    reason: Reason
    blocker: Node | None = None
