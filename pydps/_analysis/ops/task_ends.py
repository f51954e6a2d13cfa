"""Whether an op's work has ended by some later point, or may still be going on."""

from mlir import ir

from pydps._graphs import post_order
from pydps._mlir.joins import CHOICES, COUNTED_LOOPS
from pydps._mlir.ops import enclosing, ops_in, successors_of, uses_of

# By their documentation, the next op starts only when these are done with their regions.
ENDING_OPS = frozenset({
    *CHOICES, *COUNTED_LOOPS, "affine.parallel", "memref.generic_atomic_rmw", "omp.critical",
    "omp.distribute", "omp.loop_nest", "omp.master", "omp.parallel", "omp.section", "omp.sections",
    "omp.simd", "omp.single", "omp.taskgroup", "omp.teams", "omp.wsloop", "scf.forall",
    "scf.forall.in_parallel", "scf.parallel", "scf.reduce", "scf.while", "tensor.generate",
    "tensor.pad", "vector.mask",
})  # fmt: skip

# The dialects and ops that are about work which goes on beside its caller.
CONCURRENT_OPS = (
    "acc.", "affine.dma_start", "async.", "gpu.", "memref.dma_start", "nvgpu.", "omp.",
)  # fmt: skip
# For an op that gives no token, the later one that waits for it.
_WAITS = {
    "affine.dma_start": "affine.dma_wait",
    "memref.dma_start": "memref.dma_wait",
    "omp.task": "omp.taskwait",
}
TOKEN_MAKERS = ("async.execute", "gpu.")
_HANDLE_TYPES = ("!async.", "!gpu.async.token", "!nvgpu.device.async.token")
_JOINING_TASKS = ("omp.parallel", "omp.taskgroup")


def ends_in_its_region(op: ir.Operation) -> bool:
    """Whether the work of `op` is known to have ended when its region is left."""
    name = op.name
    if name in _WAITS:
        later = (other for other in ops_in(op.block) if op.is_before_in_block(other))
        return any(other.name == _WAITS[name] for other in later)
    if name.startswith(CONCURRENT_OPS) and (handles := handles_of(op)):
        return _is_awaited(handles, op.block)
    # A launch that gives no token waits for its kernel.
    is_plain = name in ENDING_OPS or name == "gpu.launch" or name.startswith("linalg.")
    return is_plain or not len(op.regions)


def may_outlive_its_function(op: ir.Operation) -> bool:
    if op.name == "omp.task" and enclosing(op, *_JOINING_TASKS) is not None:
        return False
    return not ends_in_its_region(op)


def handles_of(op: ir.Operation) -> list[ir.Value]:
    """The tokens and values by which other ops can wait for `op`."""
    return list(filter(is_handle, op.results))


def is_handle(value: ir.Value) -> bool:
    return str(value.type).startswith(_HANDLE_TYPES)


def is_wait(op: ir.Operation) -> bool:
    """Whether the next op starts only once the work behind the tokens of `op` has ended."""
    return bool(op.name == "async.await" or (op.name == "gpu.wait" and not len(op.results)))


def chained_handles(handles: list[ir.Value], block: ir.Block) -> list[ir.Value]:
    """These, and those of the ops in `block` whose work starts only after theirs."""

    def later_handles(handle: ir.Value) -> list[ir.Value]:
        users = (user for user, _ in uses_of(handle) if user.block == block)
        chained = (user for user in users if user.name.startswith(TOKEN_MAKERS))
        return [later for user in chained for later in handles_of(user)]

    return post_order(handles, later_handles)


def _is_awaited(handles: list[ir.Value], start: ir.Block) -> bool:
    """Whether every way on from `start` waits for one of them, or for work that follows one."""
    users = (user for handle in chained_handles(handles, start) for user, _ in uses_of(handle))
    running = post_order(
        [start], successors_of, seen={user.block for user in users if is_wait(user)}
    )
    return all(successors_of(block) and start not in successors_of(block) for block in running)
