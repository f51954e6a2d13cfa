"""Lowers buffers to the LLVM dialect with stock passes that optimize nothing."""

from __future__ import annotations

from mlir import ir

from pydps._check.editing import (
    add_function,
    at,
    cannot_lower,
    create,
    just_after,
    replace_op,
    run_passes,
)
from pydps._check.functions import nested_ops
from pydps._check.heap import ALIGNMENT, MARK_HEAP, MARK_STACK, MARK_TEMPORARY
from pydps._check.verdicts import CannotRun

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


def lower_to_llvm(module: ir.Module, temporaries: list[ir.Operation], watched: bool) -> None:
    """`watched` sends all allocations, the stack's too, to the hooks of a `Heap`."""
    if watched:
        _announce_allocations(module, set(temporaries))
    run_passes(module, *_needed(_TO_LOOPS, {name for name, _ in nested_ops(module.operation)}))

    names = set()
    for name, op in nested_ops(module.operation):
        names.add(name)
        if name in ("memref.load", "memref.store") and _accesses_i1(op):
            _access_as_vector(op)
            names.add("vector.load")
        elif name == "memref.dealloc":
            _free_in_default_space(op)
    has_math = any(name.startswith(("math.", "complex.")) for name in names)
    run_passes(
        module,
        *_needed(_TO_LLVM, names),
        *([_MATH] if has_math else []),
        "finalize-memref-to-llvm" + ("{use-generic-functions}" if watched else ""),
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


def _announce_allocations(module: ir.Module, temporaries: set[ir.Operation]) -> None:
    """Tell the heap the kind of each. Passing its address keeps an unused one from being erased."""
    index = ir.IndexType.get()
    for name, op in nested_ops(module.operation):
        if name not in ("memref.alloc", "memref.alloca"):
            continue
        mark = MARK_TEMPORARY if op in temporaries else MARK_HEAP
        if name == "memref.alloca":
            op, mark = _move_to_heap(op), MARK_STACK
        _drop_padding(op)
        where = just_after(op)
        address = create("memref.extract_aligned_pointer_as_index", where, [op.result], [index])
        create("func.call", where, [address.result], callee=ir.FlatSymbolRefAttr.get(mark))
    for mark in (MARK_HEAP, MARK_STACK, MARK_TEMPORARY):
        declaration = add_function(module, mark, [index], [])
        declaration.attributes["sym_visibility"] = ir.StringAttr.get("private")


def _move_to_heap(alloca: ir.Operation) -> ir.Operation:
    kept = [name for name in ("alignment", "operandSegmentSizes") if name in alloca.attributes]
    alloc = create(
        "memref.alloc",
        ir.InsertionPoint(alloca),
        list(alloca.operands),
        [alloca.result.type],
        **{name: alloca.attributes[name] for name in kept},
    )
    replace_op(alloca, alloc.result)
    return alloc


def _drop_padding(alloc: ir.Operation) -> None:
    """The heap aligns its blocks, and padding would hide a small overrun from the guard zone."""
    if "alignment" in alloc.attributes and alloc.attributes["alignment"].value <= ALIGNMENT:
        del alloc.attributes["alignment"]


def _free_in_default_space(dealloc: ir.Operation) -> None:
    """MLIR cannot lower a dealloc in another memory space. On a CPU they are all one."""
    buffer = dealloc.operands[0]
    type_ = buffer.type
    if isinstance(type_, ir.MemRefType) and type_.memory_space is not None:
        plain = ir.MemRefType.get(type_.shape, type_.element_type, type_.layout)
        cast = create("memref.memory_space_cast", ir.InsertionPoint(dealloc), [buffer], [plain])
        dealloc.operands[0] = cast.result


def _accesses_i1(access: ir.Operation) -> bool:
    value = access.result if access.name == "memref.load" else access.operands[0]
    return isinstance(value.type, ir.IntegerType) and value.type.width == 1


def _access_as_vector(access: ir.Operation) -> None:
    """The wheels' `finalize-memref-to-llvm` aborts on a scalar `i1` load or store."""
    where, operands = ir.InsertionPoint(access), list(access.operands)
    is_load = access.name == "memref.load"
    buffer = operands[0 if is_load else 1].type
    shape = [1] if buffer.rank else []
    vector = ir.VectorType.get(shape, buffer.element_type)
    if is_load:
        loaded = create("vector.load", where, operands, [vector]).result
        position = ir.DenseI64ArrayAttr.get([0] * len(shape))
        bit = create(
            "vector.extract", where, [loaded], [buffer.element_type], static_position=position
        )
        replace_op(access, bit.result)
    else:
        stored = create("vector.broadcast", where, operands[:1], [vector]).result
        create("vector.store", where, [stored, *operands[1:]])
        access.erase()
