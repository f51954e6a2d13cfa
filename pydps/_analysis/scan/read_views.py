"""Reads the ops that make a view of a buffer."""

from collections.abc import Callable, Sequence

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.model.order import Node
from pydps._analysis.model.storage import Kind, Storage, View
from pydps._analysis.model.subsets import WHOLE, Span, Subset, narrowed
from pydps._analysis.model.symbolic import Expr, at_most
from pydps._analysis.ops.effects import READ, USE
from pydps._analysis.scan.recorder import Reader, Recorder
from pydps._mlir.dropped_axes import is_read_rightly
from pydps._mlir.layouts import Layout, kept_axes, may_overlap_itself, static
from pydps._mlir.ops import defining_op, reassociation_of, shape_of, static_window

_MOVABLE_ALIASES = ("memref.reinterpret_cast", "memref.subview", "memref.transpose", "memref.view")


Inference = Callable[[Layout], Layout | None]


def add_child(
    recorder: Recorder,
    node: Node,
    parent: View,
    subset: Subset,
    sizes: Sequence[Expr | None],
    infer: Inference | None,
    result: int = 0,
) -> View:
    value = node.op.results[result]
    shape, layout = recorder.shape(value, sizes), recorder.layout(value)
    view = View(value, parent.storage, subset, shape, layout, node, parent, infer=infer, inputs=())
    parent.children.append(view)
    recorder.define(view)
    if node.scope.opaque_depth > parent.place.scope.depth or not node.scope.is_reachable:
        recorder.access(node, parent, USE)
    return view


def _alias_child(
    recorder: Recorder, node: Node, sizes: Sequence[Expr | None], infer: Inference | None = None
) -> Storage:
    """Record a view that no subset describes. Without `infer`, its source must keep its type."""
    alias = recorder.storage(Kind.ALIAS, node.op.results[0], node, sizes)
    source = recorder.operand(node, 0, USE)
    recorder.link(alias, source)
    alias.view.parent, alias.view.infer = source.view, infer
    source.view.children.append(alias.view)
    if node.op.name in _MOVABLE_ALIASES:
        alias.view.inputs = recorder.inputs(node.op, 1)
    if infer is None:
        source.view.needs_type = node
    return alias


def _from_base(recorder: Recorder, node: Node, sizes: Sequence[Expr | None] = ()) -> None:
    """Record a view that counts from the start of the storage, so that it may reach all of it."""
    alias = _alias_child(recorder, node, sizes)
    alias.may_repeat = node.op.name not in ("memref.cast", "memref.memory_space_cast")
    source = alias.sources[0]
    source.subset = WHOLE
    source.storage.needs_identity = node


def _source(recorder: Recorder, node: Node) -> View:
    return recorder.view(node.op.operands[0], node)


def _subview(recorder: Recorder, node: Node) -> None:
    op, parent = node.op, _source(recorder, node)
    statics = static_window(op)
    values = list(op.operands)[1:]
    starts, sizes, steps = [recorder.indices.mixed(numbers, values) for numbers in statics]
    kept = kept_axes(statics[1], op.result.type.shape)
    old = recorder.layout(op.result)

    def infer(layout: Layout) -> Layout | None:
        known_starts, known_sizes, known_steps = (list(map(static, part)) for part in statics)
        whole = layout.sliced(known_starts, known_sizes, known_steps, range(len(sizes)))
        new = whole.permuted(kept)
        if not is_read_rightly(layout, whole, new):
            return None
        return old if old and old.plain and new.is_dense else new

    box = [
        Span(start, size, step)
        for start, size, step in zip(starts, sizes, steps, strict=True)
        if isinstance(step, int) and step > 0
    ]
    subset = narrowed(parent.subset, parent.shape, box) if len(box) == len(parent.shape) else None
    shape = [sizes[axis] for axis in kept]
    if parent.layout is None or old is None:
        _from_base(recorder, node, shape)
    elif subset is None:
        alias = _alias_child(recorder, node, shape, infer)
        alias.may_repeat = not all(at_most(1, step) for step in steps)
        alias.repeats = 0 in steps
    else:
        view = add_child(recorder, node, parent, subset, shape, infer)
        view.inputs = recorder.inputs(op, 1)
        view.is_reshape = subset == parent.subset
        view.is_same = view.is_reshape and len(kept) == len(sizes) and old.implies(parent.layout)


def _cast(recorder: Recorder, node: Node) -> None:
    parent, old = _source(recorder, node), recorder.layout(node.op.result)
    if parent.layout is None or old is None:
        _from_base(recorder, node)
        return
    view = add_child(recorder, node, parent, parent.subset, parent.shape, old.after_cast_from)
    view.is_same = True
    view.is_reshape = parent.layout.implies(old)
    if not view.is_reshape:
        parent.storage.needs_identity = node


def _expand(recorder: Recorder, node: Node) -> None:
    op, parent, old = node.op, _source(recorder, node), recorder.layout(node.op.result)
    if parent.layout is None or old is None:
        _from_base(recorder, node)
        return
    values = list(op.operands)[1:]
    sizes = recorder.indices.mixed(op.attributes["static_output_shape"], values) if values else ()
    view = add_child(
        recorder,
        node,
        parent,
        parent.subset,
        sizes,
        lambda new: new.expanded(reassociation_of(op), old.shape),
    )
    view.inputs = recorder.inputs(op, 1) if sizes else ()
    view.is_reshape = True


def _collapse(recorder: Recorder, node: Node) -> None:
    op, parent = node.op, _source(recorder, node)
    if parent.layout is None:
        _from_base(recorder, node)
        return
    sizes = []
    if None in parent.layout.shape:
        product = recorder.model.symbols.product
        sizes = [product(parent.shape[axis] for axis in group) for group in reassociation_of(op)]
    view = add_child(
        recorder,
        node,
        parent,
        parent.subset,
        sizes,
        lambda new: new.collapsed(reassociation_of(op)),
    )
    view.is_reshape = (
        parent.layout.plain or parent.layout.collapsed(reassociation_of(op)) is not None
    )
    if not view.is_reshape:
        parent.storage.needs_identity = node


def _reshape(recorder: Recorder, node: Node) -> None:
    sizes = _stored_sizes(recorder, node)
    recorder.typed_operand(node, 1, READ)
    old = recorder.layout(node.op.result)
    if _source(recorder, node).layout is None or old is None:
        _from_base(recorder, node)
        return
    parent = recorder.typed_operand(node, 0, USE).view
    view = add_child(recorder, node, parent, parent.subset, sizes, None)
    view.inputs, view.is_reshape = None, True


def _stored_sizes(recorder: Recorder, node: Node) -> list[Expr | None]:
    """What a reshape's shape operand holds, if only stores just before it have written that."""
    shape = recorder.view(node.op.operands[1], node)
    storage, stored = shape.storage, {}
    if not storage.is_temporary or storage.aliases or storage.capture or shape is not storage.view:
        return []
    for access in storage.accesses:
        if access.effect == READ:
            continue
        op = access.node.op
        if (
            op.name != "memref.store"
            or access.node.scope is not node.scope
            or access.view is not shape
        ):
            return []
        value, _, index = op.operands
        position = recorder.indices.of(index)
        if not (isinstance(position, int) and isinstance(value.type, ir.IndexType)):
            return []
        stored[position] = recorder.indices.of(value)
    return [stored.get(axis) for axis in range(len(shape_of(node.op.result.type)))]


def _reinterpret(recorder: Recorder, node: Node) -> None:
    op, parent, old = node.op, _source(recorder, node), recorder.layout(node.op.result)
    values = list(op.operands)[1:]
    (offset,), sizes, strides = [recorder.indices.mixed(part, values) for part in static_window(op)]
    product = recorder.model.symbols.product
    count = product(parent.shape)
    last = sum((product([n - 1, s]) for n, s in zip(sizes, strides, strict=True)), offset)
    is_inside = at_most(last + 1, count) and all(at_most(0, n) for n in (offset, *strides))
    if not (parent.layout and parent.layout.plain and old and is_inside):
        _from_base(recorder, node, sizes)
    elif old.is_dense and product(sizes) == count:
        parent.needs_type = node
        view = add_child(recorder, node, parent, parent.subset, sizes, None)
        view.inputs, view.is_reshape = recorder.inputs(op, 1), True
    elif window := _as_box(count, offset, sizes, strides):
        parent.needs_type = node
        subset = narrowed(parent.subset, *window)
        assert subset is not None
        view = add_child(recorder, node, parent, subset, sizes, None)
        view.inputs = recorder.inputs(op, 1)
    else:
        _alias_child(recorder, node, sizes).may_repeat = not old.is_dense
    known_sizes, known_strides = (
        [n if isinstance(n, int) else None for n in p] for p in (sizes, strides)
    )
    if may_overlap_itself(known_sizes, known_strides):
        recorder.view(op.result, node).storage.repeats = True


def _as_box(
    count: Expr, offset: Expr, sizes: Sequence[Expr], strides: Sequence[Expr]
) -> tuple[list[int], list[Span]] | None:
    """A static, row-major window of `count` elements as a box in some frame, if it is one."""
    numbers = [number for number in (count, offset, *sizes, *strides) if isinstance(number, int)]
    if not sizes or len(numbers) < 2 + 2 * len(sizes) or min(numbers[2:]) < 1:
        return None
    outer, start, *rest = numbers
    frame, box = [], []
    for axis, (size, stride) in enumerate(zip(rest, rest[len(sizes) :], strict=False), start=1):
        unit, step = (1, stride) if axis == len(sizes) else (stride, 1)
        if outer % unit or start // unit + (size - 1) * step >= outer // unit:
            return None
        frame.append(outer // unit)
        box.append(Span(start // unit, size, step))
        outer, start = unit, start % unit
    return frame, box


def _bytes_view(recorder: Recorder, node: Node) -> None:
    type_, (_, shift, *values) = node.op.result.type, node.op.operands
    sizes = recorder.indices.mixed(type_.shape, values)
    source = _alias_child(recorder, node, sizes).sources[0]
    elements = recorder.model.function.data_layout
    source.storage.rely_on_alignment(node, elements.needed_alignment(type_.element_type))
    if width := elements.size(type_.element_type):
        span = Span(recorder.indices.of(shift), recorder.model.symbols.product([width, *sizes]))
        source.subset = narrowed(source.subset, source.view.shape, [span]) or source.subset


def _transpose(recorder: Recorder, node: Node) -> None:
    order = [result.position for result in node.op.attributes["permutation"].value.results]
    shape = _source(recorder, node).shape
    sizes = [shape[axis] for axis in order]
    alias = _alias_child(recorder, node, sizes, lambda new: new.permuted(order))
    alias.permutation = order


def _assume_alignment(recorder: Recorder, node: Node) -> None:
    parent = _source(recorder, node)
    view = add_child(recorder, node, parent, parent.subset, parent.shape, lambda layout: layout)
    view.inputs = None
    storage = recorder.operand(node, 0, USE).storage
    storage.rely_on_alignment(node, node.op.attributes["alignment"].value)


def constrains_placement(function: Function, distinct: ir.Operation) -> bool:
    """Whether a placement could make the promise of a `memref.distinct_objects` false."""
    makers = [(value, defining_op(value)) for value in distinct.operands]
    given = (m.operands[0] if m and m.name == "memref.assume_alignment" else v for v, m in makers)
    return function.is_called or not set(given) <= set(function.arguments)


def _distinct_objects(recorder: Recorder, node: Node) -> None:
    """Read the op where it promises something of arguments. No rewrite makes those overlap."""
    for number in range(len(node.op.operands)):
        parent = recorder.typed_operand(node, number, USE).view
        add_child(recorder, node, parent, parent.subset, parent.shape, None, number).inputs = None


def _as_vector(recorder: Recorder, node: Node) -> None:
    _from_base(recorder, node)
    alignment = recorder.model.function.data_layout.needed_alignment(
        node.op.result.type.element_type
    )
    _source(recorder, node).storage.rely_on_alignment(node, alignment)


VIEW_READERS: dict[str, Reader] = {
    "memref.assume_alignment": _assume_alignment,
    "memref.cast": _cast,
    "memref.collapse_shape": _collapse,
    "memref.distinct_objects": _distinct_objects,
    "memref.expand_shape": _expand,
    "memref.extract_strided_metadata": _from_base,
    "memref.memory_space_cast": _from_base,
    "memref.reinterpret_cast": _reinterpret,
    "memref.reshape": _reshape,
    "memref.subview": _subview,
    "memref.transpose": _transpose,
    "memref.view": _bytes_view,
    "vector.type_cast": _as_vector,
}
