"""Spells the other kinds of temporary as plain allocations and copies."""

from math import prod

from mlir import ir

from pydps._analysis.ops.marks import ALLOCATIONS
from pydps._graphs import post_order
from pydps._mlir.building import Builder, replace_op
from pydps._mlir.elements import DataLayout
from pydps._mlir.layouts import Layout, plain_type
from pydps._mlir.ops import defining_op, nested_ops, uses_of
from pydps._passes.lower.affine_operands import free_affine_operands_of_buffers
from pydps._passes.run import Run


def respell_temporaries(run: Run) -> bool:
    has_changed = False
    for function in run.program.defined:
        ops = run.program.ops_of(function)
        found = [op for op in ops if op.name in _RESPELLINGS]
        for op in found:
            _RESPELLINGS[op.name](op)
        has_changed |= free_affine_operands_of_buffers(nested_ops(function.op) if found else ops)
        has_changed |= bool(found)
    return has_changed


def _split_clone(clone: ir.Operation) -> None:
    source, type_ = clone.operands[0], clone.result.type
    wanted = Layout.of(type_)
    if Layout.of(source.type) and wanted and Layout.identity(wanted.shape).implies(wanted):
        builder = Builder.before(clone)
        buffer = builder.alloc(plain_type(type_), builder.dynamic_sizes(source, type_))
        builder.copy(source, buffer)
        replace_op(clone, builder.cast(buffer, type_))


def _type_bytes(view: ir.Operation) -> None:
    """Allocate a buffer of that type in place of bytes that only this `memref.view` sees."""
    bytes_, _, *sizes = view.operands
    allocation = defining_op(bytes_)
    if allocation is None or allocation.name not in ALLOCATIONS or allocation.block != view.block:
        return
    if not (_has_all_bytes(view) or _stays_within_its_type(view.result)):
        return
    frees = [user for user, _ in uses_of(bytes_) if user != view]
    if all(
        free.name == "memref.dealloc" and free.block == view.block and view.is_before_in_block(free)
        for free in frees
    ):
        alignment = {
            name: value for name, value in allocation.attributes.items() if name == "alignment"
        }
        buffer = Builder.before(view).alloc(
            view.result.type, sizes, name=allocation.name, **alignment
        )
        view.result.replace_all_uses_with(buffer)
        for free in frees:
            free.operands[0] = buffer
        view.erase()
        allocation.erase()


def _has_all_bytes(view: ir.Operation) -> bool:
    bytes_, type_ = view.operands[0].type, view.result.type
    width = DataLayout.at(view).size(type_.element_type)
    is_static = bytes_.has_static_shape and type_.has_static_shape
    return bool(is_static and width and width * prod(type_.shape) == bytes_.shape[0])


def _stays_within_its_type(buffer: ir.Value) -> bool:
    """Whether all users of `buffer` are known not to depend on the bytes around it."""

    def views_of(value: ir.Value) -> list[ir.Value]:
        return [user.result for user, _ in uses_of(value) if user.name in _INNER_VIEWS]

    users = (user for value in post_order([buffer], views_of) for user, _ in uses_of(value))
    return all(
        user.name in _INNER_VIEWS
        or (user.name.startswith(_INDEXING_OPS) and "alignment" not in user.attributes)
        for user in users
    )


_INNER_VIEWS = tuple(
    f"memref.{name}" for name in ("cast", "collapse_shape", "expand_shape", "subview", "transpose")
)
_INDEXING_OPS = (
    "affine.load", "affine.store", "linalg.", "memref.copy", "memref.dim", "memref.load",
    "memref.store", "vector.transfer_",
)  # fmt: skip
_RESPELLINGS = {
    "bufferization.clone": _split_clone,
    "memref.view": _type_bytes,
}
