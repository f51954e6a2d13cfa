"""Whether an op's regions have ended by some later point, or may still be running."""

from __future__ import annotations

from mlir import ir

from pydps._mlir.joins import CHOICES, COUNTED_LOOPS
from pydps._mlir.ops import uses_of

# By their documentation, the next op starts only when these are done with their regions.
ENDING_OPS = frozenset(
    {
        *CHOICES,
        *COUNTED_LOOPS,
        "affine.parallel",
        "memref.generic_atomic_rmw",
        "omp.critical",
        "omp.distribute",
        "omp.loop_nest",
        "omp.master",
        "omp.parallel",
        "omp.section",
        "omp.sections",
        "omp.simd",
        "omp.single",
        "omp.teams",
        "omp.wsloop",
        "scf.forall",
        "scf.forall.in_parallel",
        "scf.parallel",
        "scf.reduce",
        "scf.while",
        "shape.assuming",
        "tensor.generate",
        "tensor.pad",
        "vector.mask",
    }
)


def ends_in_its_block(op: ir.Operation) -> bool:
    """Whether the regions of `op` are known to have ended when its block is left."""
    name = op.name
    if name == "async.execute":
        users = (user for result in op.results for user, _ in uses_of(result))
        return any(user.name == "async.await" and user.block == op.block for user in users)
    # A launch that gives no token waits for its kernel.
    is_waited_for = name == "gpu.launch" and not len(op.results)
    return name in ENDING_OPS or name.startswith("linalg.") or is_waited_for
