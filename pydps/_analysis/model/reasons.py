"""Why a copy or an allocation stays. The codes are stable: reports store them."""

from enum import Enum
from typing import NamedTuple

from pydps._analysis.model.order import Node

_NOTHING = "nothing can; the program needs it"


class Reason(Enum):
    """Each is three texts: what is the matter, a note at the op in the way, and what would help."""

    NO_TEMPORARY = (
        "neither side is a whole temporary, so neither can move into the other",
        "",
        _NOTHING,
    )
    SAME_BUFFER = ("it moves data within one buffer", "", _NOTHING)
    OLD_VALUE_NEEDED = (
        "writing in place would destroy contents that are still needed",
        "the old contents are needed here",
        _NOTHING,
    )
    OVERWRITTEN = (
        "the other buffer is overwritten while the temporary is still needed",
        "it is overwritten here",
        _NOTHING,
    )
    OVERLAP = (
        "one op would read and write the same bytes at different indices",
        "this op uses both buffers",
        _NOTHING,
    )
    MAY_ALIAS = (
        "another buffer, which may overlap, is used in between",
        "it is used here",
        "pass buffers that do not overlap, without --args-may-alias; declare unknown ops with "
        "--effects",
    )
    READ_ONLY = (
        "the temporary is written, and the other buffer must not be",
        "the temporary is written here",
        "nothing can, unless the buffer may be overwritten (bufferization.writable)",
    )
    ESCAPES = (
        "the buffer's address is observed or kept",
        "this op may keep it",
        "--effects, to declare what that op does",
    )
    BEHIND_TENSOR = (
        "a tensor is made from the buffer",
        "the tensor is made here",
        "lower the ops that cannot be bufferized first",
    )
    CARRIED = (
        "control flow decides which allocation a value is, and when it is freed",
        "the buffer is passed on here",
        "--workspace, if the buffer's old name is not used once it is passed on",
    )
    FREED = ("the other buffer is freed too early", "it is freed here", _NOTHING)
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
        "leave out --identity-layouts",
    )
    MEMORY_SPACE = ("the buffer is in another memory space", "", _NOTHING)
    ALIGNMENT = (
        "an op relies on an alignment that the other buffer is not known to have",
        "this op relies on it",
        "drop the allocation's alignment if that op does not need it",
    )
    PARALLEL = (
        "parallel iterations would come to share bytes",
        "the iterations of this op run in parallel",
        "make the loop sequential",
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
    PATTERN_OFF = ("the pattern that removes it is switched off", "", "add it to --patterns")
    INTERMEDIATE = ("it holds an intermediate value", "", "--workspace")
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
