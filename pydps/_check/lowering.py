"""Lowers buffers to the LLVM dialect with stock passes that optimize nothing."""

from mlir import ir

from pydps._check.editing import at, cannot_lower, create, run_passes
from pydps._check.symbols import nested_ops
from pydps._check.verdicts import CannotRun
from pydps._mlir.narrow_accesses import access_as_vector, is_narrow_access

# A pass in these tables runs only if the name of some op starts with its key.
_TO_LOOPS = {
    "memref.realloc": "expand-realloc",
    "bufferization.dealloc": "bufferization-lower-deallocations",
    "bufferization.": "convert-bufferization-to-memref",
    "scf.forall": "scf-forall-to-for",
    "linalg.": "func.func(convert-linalg-to-loops)",
    "vector.": "func.func(lower-vector-mask,lower-vector-multi-reduction),"
    "convert-vector-to-scf{full-unroll}",
    "": "lower-affine",
}
_TO_LLVM = {
    "memref.reshape": "memref-expand",
    "complex.": "convert-complex-to-standard",
    "": "expand-strided-metadata,lower-affine,convert-scf-to-cf",
    "vector.": "convert-vector-to-llvm",
}
_MATH = "convert-math-to-llvm,convert-math-to-libm"


def lower_to_loops(module: ir.Module) -> None:
    run_passes(module, *_needed(_TO_LOOPS, {name for name, _ in nested_ops(module.operation)}))


def lower_to_llvm(module: ir.Module, *, has_own_heap: bool) -> None:
    """Lower loops to LLVM. With `has_own_heap`, the program calls a `Heap` and not `malloc`."""
    names = set()
    for name, op in nested_ops(module.operation):
        names.add(name)
        if is_narrow_access(op):
            access_as_vector(op)
            names.add("vector.load")
        elif name == "memref.alloc" and not _is_numbered(op.result.type.memory_space):
            # The bindings abort if a pass reports an error and goes on, as it would here.
            raise CannotRun(f"the memory space of the alloc{at(op.location)} cannot be lowered")
        elif name == "func.func":
            # An `llvm.align` or the like is for a bare pointer, and here a buffer is a struct.
            for attributes in {"arg_attrs", "res_attrs"}.intersection(op.attributes):
                del op.attributes[attributes]
        elif name == "memref.dealloc":
            _free_in_default_space(op)
    has_math = any(name.startswith(("math.", "complex.")) for name in names)
    run_passes(
        module,
        *_needed(_TO_LLVM, names),
        *([_MATH] if has_math else []),
        "finalize-memref-to-llvm" + ("{use-generic-functions}" if has_own_heap else ""),
        "convert-to-llvm,reconcile-unrealized-casts",
    )
    try:
        module.operation.verify()
    except ir.MLIRError as error:
        raise cannot_lower(error) from None


def name_unlowered_op(module: ir.Module) -> CannotRun:
    left = [
        (name, op)
        for name, op in nested_ops(module.operation)
        if not name.startswith("llvm.") and name != "builtin.module"
    ]
    # Casts are only the trace of another op that was left.
    for name, op in sorted(left, key=lambda entry: entry[0].startswith("builtin.")):
        return CannotRun(f"'{name}'{at(op.location)} cannot be lowered")
    return CannotRun("LLVM cannot compile it")


def _needed(table: dict[str, str], names: set[str]) -> list[str]:
    return [passes for key, passes in table.items() if any(n.startswith(key) for n in names)]


def _is_numbered(space: ir.Attribute | None) -> bool:
    return space is None or isinstance(space, ir.IntegerAttr)


def _free_in_default_space(dealloc: ir.Operation) -> None:
    """Cast the buffer first: MLIR cannot lower a dealloc in another memory space."""
    buffer = dealloc.operands[0]
    type_ = buffer.type
    if isinstance(type_, ir.MemRefType) and type_.memory_space is not None:
        plain = ir.MemRefType.get(type_.shape, type_.element_type, type_.layout)
        cast = create("memref.memory_space_cast", ir.InsertionPoint(dealloc), [buffer], [plain])
        dealloc.operands[0] = cast.result
