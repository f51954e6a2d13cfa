"""The memory that a compiled function needs."""

from collections.abc import Mapping
from dataclasses import dataclass

from pydps._codegen.interface import Buffer, Export
from pydps._codegen.limits import LIBM
from pydps._codegen.machines import Machine
from pydps._codegen.objects import Object
from pydps._graphs import post_order

# The frames of the C library are not known here. These cover those of newlib on a Cortex-M.
_LIBM_STACK, _RUNTIME_STACK = 1024, 192


@dataclass(frozen=True)
class Footprint:
    """The RAM of one call, in bytes. None stands for a size that depends on the arguments.

    A result that is computed in an argument counts among the inputs. `stack` includes
    `library_stack`, an allowance for the C library and the compiler's runtime.
    """

    inputs: int | None
    outputs: int | None
    workspace: int | None
    stack: int
    library_stack: int


def footprint_of(
    export: Export,
    panel_bytes: int,
    made: Object,
    calls: Mapping[str, set[str]],
    machine: Machine,
) -> Footprint:
    def total(buffers: list[Buffer], more: int = 0) -> int | None:
        sizes = [each.bytes for each in buffers]
        return None if None in sizes else more + sum(size or 0 for size in sizes)

    # A frame leaves out the return address, and what aligning the stack for vectors may skip.
    unreported = machine.pointer_bytes + machine.vector_bytes
    # An inlined function has no frame, and its callees count as its caller's.
    depths: dict[str, int] = {}
    for name in post_order([export.name], calls.__getitem__):
        frame = made.frames[name] + unreported if name in made.frames else 0
        depths[name] = frame + max((depths[callee] for callee in calls[name]), default=0)
    needs_libm = not LIBM.isdisjoint(made.undefined)
    library = _LIBM_STACK if needs_libm else _RUNTIME_STACK if made.undefined else 0
    return Footprint(
        total([each for each in export.buffers if each in export.inputs]),
        total([each for each in export.buffers if each.is_out_param]),
        total([each for each in export.buffers if each.is_workspace], panel_bytes),
        depths[export.name] + library,
        library,
    )
