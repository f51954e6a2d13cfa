"""Frees the buffers that a function used to hand to its caller, and now only copies out.

The pass "plan frees" frees a plain temporary by itself. These are the others: those whose
address is kept, and those that control flow picks.
"""

from collections.abc import Iterator, Sequence

from mlir import ir

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.order import Node, dominates
from pydps._analysis.model.storage import Kind, Storage, View
from pydps._analysis.ops.annotations import MAY_NEED_FREE
from pydps._analysis.ops.effects import ADDRESS_OF
from pydps._mlir.building import Builder
from pydps._mlir.layouts import Layout
from pydps._passes.edits.annotate import annotate_value, promise_free

_OWNED = (Kind.HEAP, Kind.RECEIVED)
_KEEPING_THE_POINTER = (
    "memref.cast",
    "memref.reinterpret_cast",
    "memref.subview",
    "memref.transpose",
)
_NOT_EQUAL, _UNSIGNED_GREATER = 1, 8


def free_results(model: Model, end: ir.Operation, kept: Sequence[int]) -> None:
    """Free the operands of the return `end`, but for those that are `kept`."""
    views = {n: view for n, value in enumerate(end.operands) if (view := model.views.get(value))}
    accounted = [views.pop(number) for number in kept if number in views]
    certain = []
    for view in views.values():
        roots = view.storage.roots()
        owned = [root for root in roots if root.kind in _OWNED]
        sharing = [other for other in accounted if not set(roots).isdisjoint(other.storage.roots())]
        # Its callers did without a dealloc, which MLIR cannot lower outside the default space.
        if view.value.type.memory_space is not None and model.function.is_called:
            continue
        is_special = view.storage.why_fixed or view.storage.kind is Kind.ALIAS
        if is_special and owned == roots and not sharing:
            certain.append(view.storage.view.value)
        elif owned:
            for root in owned:
                if not root.capture:
                    promise_free(root.view.value)
            if any(map(_is_undecided, owned)) and view.storage not in (v.storage for v in sharing):
                others = [other.value for other in sharing]
                annotate_value(Builder.before(end), MAY_NEED_FREE, view.value, *others)
        accounted.append(view)
    for buffer in certain:
        Builder.before(end).dealloc(buffer)


def free_undecided_results(model: Model) -> list[Node]:
    """Free by comparing addresses where only the run can tell whose a result is.

    Returns the places at which that cannot be done, so that a buffer may leak.
    """
    leaks = []
    for node in (each for each in model.annotations if MAY_NEED_FREE in each.op.attributes):
        result, *others = (model.views[value] for value in node.op.operands)
        is_undecided = any(map(_is_undecided, result.storage.roots()))
        if is_undecided and not _free(model, node, result, others):
            leaks.append(node)
    return leaks


def _is_undecided(storage: Storage) -> bool:
    """Whether `storage` is ours to free, but has no one place where it dies."""
    return storage.kind in _OWNED and storage.why_fixed is not None


def _may_shift(view: View) -> bool:
    """Whether its aligned pointer may differ from its allocation's, as a `memref.view`'s does."""
    aliases = (s for s in view.storage.lineage() if s.kind is Kind.ALIAS and not s.is_choice)
    return any(alias.view.place.op.name not in _KEEPING_THE_POINTER for alias in aliases)


def _free(model: Model, node: Node, result: View, earlier: list[View]) -> bool:
    """Free `result` unless it is one of the `earlier` results, or part of a buffer that stays."""
    roots = result.storage.roots()
    staying = [root for root in roots if not _is_undecided(root)]
    sharing = [view for view in earlier if not set(roots).isdisjoint(view.storage.roots())]
    shifts = _may_shift(result)
    if sharing and (shifts or any(map(_may_shift, sharing))):
        return False
    if not all(_is_comparable(model, root, node, by_range=shifts) for root in staying):
        return False
    builder = Builder.before(node.op)
    address = _address(builder, result.value)

    def differences() -> Iterator[tuple[ir.Value, int, ir.Value]]:
        for other in (*(view.value for view in sharing), *(_name(builder, s) for s in staying)):
            start = _address(builder, other)
            if shifts:
                distance = builder.value("arith.subi", [address, start], address.type)
                yield distance, _UNSIGNED_GREATER, _bytes(builder, model, other)
            else:
                yield address, _NOT_EQUAL, start

    is_new = builder.all_of(differences())
    branch = builder.op("scf.if", [is_new], regions=2)
    inside = Builder(ir.InsertionPoint(branch.regions[0].blocks.append()), branch.location)
    inside.dealloc(result.value)
    inside.op("scf.yield")
    return True


def _is_comparable(model: Model, root: Storage, node: Node, *, by_range: bool) -> bool:
    if isinstance(root.key, ir.Operation):
        type_ = root.key.attributes["type"].value
    elif root.view.value is not None and dominates(root.view.place, node):
        type_ = root.view.value.type
    else:
        return False
    layout, width = Layout.of(type_), model.function.data_layout.size(type_.element_type)
    return not by_range or bool(layout and layout.is_dense and width)


def _name(builder: Builder, root: Storage) -> ir.Value:
    if not isinstance(root.key, ir.Operation):
        return root.view.value
    name = ir.FlatSymbolRefAttr.get(root.key.attributes["sym_name"].value)
    type_ = root.key.attributes["type"].value
    return builder.op("memref.get_global", [], [type_], {"name": name}).result


def _address(builder: Builder, buffer: ir.Value) -> ir.Value:
    return builder.value(ADDRESS_OF, [buffer], ir.IndexType.get())


def _bytes(builder: Builder, model: Model, buffer: ir.Value) -> ir.Value:
    total = builder.index(model.function.data_layout.size(buffer.type.element_type) or 0)
    for axis in range(buffer.type.rank):
        total = builder.value("arith.muli", [total, builder.dim(buffer, axis)], total.type)
    return total
