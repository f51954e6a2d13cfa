"""The table of what ops read and write. To teach pydps an op, add a row to `EFFECTS`."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain, repeat

from mlir import ir

from pydps._mlir.ops import is_buffer, is_tensor

# What an access does. Plain bits, because `enum.Flag` is too slow for the inner loops.
USE = 0  # Needs the buffer to exist, and nothing more.
READ = 1
WRITE = 2
CERTAIN = 4  # With WRITE: every element of the subset, whenever the op runs.
KILL = 8  # The loop that starts here overwrites the subset without reading it.
FREE = 16
HAND_OVER = 32  # Whoever receives the buffer must free it.
OVERWRITE = WRITE | CERTAIN

ADDRESS_OF = "memref.extract_aligned_pointer_as_index"
# Given no buffer and no region, these only compute their results.
PURE_DIALECTS = ("arith.", "complex.", "index.", "math.", "vector.")
_PURE_OPS = frozenset({
    "affine.apply", "affine.delinearize_index", "affine.linearize_index", "affine.max",
    "affine.min", "affine.yield", "func.constant", "linalg.index", "linalg.yield",
    "memref.atomic_yield", "scf.reduce.return", "scf.yield", "tensor.dim", "ub.poison",
    "async.yield", "gpu.block_dim", "gpu.block_id", "gpu.global_id", "gpu.grid_dim",
    "gpu.lane_id", "gpu.terminator", "gpu.thread_id", "omp.terminator", "omp.yield",
})  # fmt: skip
# These touch no memory either, but a run can tell that they ran.
_OBSERVABLE_OPS = frozenset({"ub.unreachable", "vector.print"})
_SCALAR_CALLS = ("emitc.call", "emitc.call_opaque", "gpu.printf", "llvm.call")


class Footprint(Enum):
    """Which elements of a buffer an op touches. The operands after the buffer are its indices."""

    ELEMENT = auto()
    VECTOR = auto()
    SCATTERED = auto()  # Some that only the run tells, counted in memory order.


ELEMENT, VECTOR, SCATTERED = Footprint


@dataclass(frozen=True)
class Effects:
    """What an op does to memory. It must be done by the next op, unless it gives a token."""

    # What it does to each buffer operand, by number. It may read, write and keep any other.
    operands: Mapping[int, int]
    # Without one, it touches all of each buffer.
    footprint: Footprint | None = None
    # Its buffer results may be views of these operands.
    views: tuple[int, ...] = ()
    # Its buffers may be strided. Set this to False if its verifier or lowering says otherwise.
    takes_any_layout: bool = True
    # It may rely on the alignment that its buffers were allocated with.
    needs_alignment: bool = False
    # The run may not get past it, so it may be what makes the ops after it safe.
    may_stop: bool = False
    # Threads may use it to take turns with other memory.
    synchronizes: bool = False


EFFECTS: dict[str, Effects] = {
    "affine.load": Effects({0: READ}, ELEMENT),
    "affine.prefetch": Effects({0: USE}),
    "affine.store": Effects({1: OVERWRITE}, ELEMENT),
    "affine.vector_load": Effects({0: READ}, VECTOR),
    "affine.vector_store": Effects({1: OVERWRITE}, VECTOR),
    "cf.assert": Effects({}, may_stop=True),
    "linalg.softmax": Effects({0: READ, 1: OVERWRITE}),
    "memref.atomic_rmw": Effects({1: READ | WRITE}, ELEMENT, synchronizes=True),
    "memref.dim": Effects({0: USE}),
    "memref.generic_atomic_rmw": Effects({0: READ | WRITE}, ELEMENT, synchronizes=True),
    "memref.load": Effects({0: READ}, ELEMENT),
    "memref.prefetch": Effects({0: USE}),
    "memref.rank": Effects({0: USE}),
    "memref.store": Effects({1: OVERWRITE}, ELEMENT),
    "omp.atomic.read": Effects({0: READ, 1: WRITE}, takes_any_layout=False, synchronizes=True),
    "omp.atomic.update": Effects({0: READ | WRITE}, takes_any_layout=False, synchronizes=True),
    "omp.atomic.write": Effects({0: WRITE}, takes_any_layout=False, synchronizes=True),
    "scf.forall.in_parallel": Effects({}),
    "scf.reduce": Effects({}),
    "vector.compressstore": Effects({0: WRITE}, SCATTERED),
    "vector.expandload": Effects({0: READ}, SCATTERED),
    "vector.gather": Effects({0: READ}, SCATTERED),
    "vector.load": Effects({0: READ}, VECTOR),
    "vector.mask": Effects({}),
    "vector.maskedload": Effects({0: READ}, SCATTERED),
    "vector.maskedstore": Effects({0: WRITE}, SCATTERED),
    "vector.scatter": Effects({0: WRITE}, SCATTERED),
    "vector.store": Effects({1: OVERWRITE}, VECTOR),
    "vector.transfer_read": Effects({0: READ}, VECTOR),
    "vector.transfer_write": Effects({1: OVERWRITE}, VECTOR),
}


# Ops that may go on beside the ones after them. These rows count the buffer operands alone, since
# tokens and indices come between them. The last entry holds for any further buffer.
_CONCURRENT_EFFECTS: dict[str, tuple[Footprint | None, tuple[int, ...]]] = {
    "affine.dma_start": (SCATTERED, (READ, WRITE, READ | WRITE)),
    "affine.dma_wait": (None, (READ | WRITE,)),
    "gpu.launch_func": (SCATTERED, (READ | WRITE,)),
    "gpu.memcpy": (None, (OVERWRITE, READ)),
    "gpu.memset": (None, (OVERWRITE,)),
    "gpu.subgroup_mma_load_matrix": (SCATTERED, (READ,)),
    "gpu.subgroup_mma_store_matrix": (SCATTERED, (WRITE,)),
    "memref.dma_start": (SCATTERED, (READ, WRITE, READ | WRITE)),
    "memref.dma_wait": (None, (READ | WRITE,)),
}


def concurrent_effects(op: ir.Operation) -> Effects | None:
    """What a DMA or a GPU op does, at some time before its work ends."""
    if op.name not in _CONCURRENT_EFFECTS:
        return None
    footprint, effects = _CONCURRENT_EFFECTS[op.name]
    buffers = [number for number, value in enumerate(op.operands) if is_buffer(value.type)]
    operands = dict(zip(buffers, chain(effects, repeat(effects[-1])), strict=False))
    # A kernel may assume any alignment. A DMA's documentation asks for none.
    needs_alignment = footprint is not None and op.name.startswith("gpu.")
    return Effects(operands, footprint, takes_any_layout=False, needs_alignment=needs_alignment)


def is_harmless(op: ir.Operation) -> bool:
    """Whether `op` is known to touch no memory."""
    name = op.name
    if not (name in _PURE_OPS or name in _OBSERVABLE_OPS or name.startswith(PURE_DIALECTS)):
        return False
    if name in _ALWAYS_SCALAR:
        return True
    values = (*op.operands, *op.results)
    return not len(op.regions) and not any(is_buffer(value.type) for value in values)


def only_computes(op: ir.Operation) -> bool:
    """Whether `op` is known to do nothing but give its results."""
    return op.name not in _OBSERVABLE_OPS and is_harmless(op)


def gets_only_scalars(op: ir.Operation) -> bool:
    """Whether an op that pydps does not know is given no memory, and is no kind of barrier."""
    name = op.name
    is_foreign = name in _SCALAR_CALLS or not op.context.is_registered_operation(name)
    has_only_data = all(is_plain_data(value.type) for value in op.operands)
    return is_foreign and has_only_data and not len(op.regions)


def is_plain_data(type_: ir.Type) -> bool:
    """Whether it is a number, or a vector or a tensor of numbers."""
    is_aggregate = isinstance(type_, ir.VectorType) or is_tensor(type_)
    element = type_.element_type if is_aggregate else type_
    return isinstance(element, ir.IntegerType | ir.IndexType | ir.FloatType | ir.ComplexType)


# The commonest ops in the bodies of linalg ops; they cannot take a buffer.
_ALWAYS_SCALAR = frozenset({
    "arith.addf", "arith.cmpf", "arith.divf", "arith.mulf", "arith.subf", "arith.truncf",
    "math.exp", "math.rsqrt", "math.sqrt",
})  # fmt: skip
