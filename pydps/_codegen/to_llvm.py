"""Lowers buffers to the LLVM dialect."""

from functools import cache

from mlir import ir

from pydps._mlir.building import Builder
from pydps._mlir.narrow_accesses import access_as_vector, is_narrow_access
from pydps._mlir.ops import nested_ops
from pydps._mlir.templates import render
from pydps._mlir.transform import run_sequence


@cache
def _script(index_bits: int) -> str:
    return render("transform_scripts/compile/lower.mlir.j2", index_bits=index_bits)


def lower_to_llvm(module: ir.Operation, index_bits: int) -> None:
    script = ir.Module.parse(_script(index_bits))
    # MLIR would call its runtime's `memrefCopy`, which firmware does not have.
    for copy in [op for op in nested_ops(module) if op.name == "memref.copy"]:
        if all(isinstance(value.type, ir.MemRefType) for value in copy.operands):
            Builder.before(copy).copy_by_loops(*copy.operands)
            copy.erase()
    run_sequence(script, "to_loops", module)
    for op in nested_ops(module):
        if is_narrow_access(op):
            access_as_vector(op)
    run_sequence(script, "to_llvm", module)
