"""A `to_tensor` that is `restrict writable` lends its buffer: updates of the tensor land in it."""

from mlir import ir

from pydps._analysis.ops.chains import MATERIALIZE, VIEW_OPS, destination_index
from pydps._analysis.ops.forms import Form
from pydps._analysis.ops.tensor_values import TO_BUFFER, is_last_use
from pydps._graphs import post_order
from pydps._mlir.building import Builder
from pydps._mlir.layouts import Layout, kept_axes, static
from pydps._mlir.ops import defining_op, reassociation_of, result_number, static_window, uses_of
from pydps._passes.run import Run


def is_lent(wrapper: ir.Operation) -> bool:
    return "restrict" in wrapper.attributes and "writable" in wrapper.attributes


def updates_of(wrapper: ir.Operation) -> list[ir.Value]:
    """The tensors that are meant to land in a lent buffer."""

    def results(tensor: ir.Value) -> list[ir.Value]:
        return [
            result
            for user, number in uses_of(tensor)
            for n, result in enumerate(user.results)
            if number == (0 if user.name in VIEW_OPS else destination_index(user, n))
        ]

    lent = wrapper.result
    *made, _ = post_order([lent], results)
    updates = [each for each in reversed(made) if each.owner.name == MATERIALIZE]
    last = _last_update(lent)
    return updates + ([last] if last != lent and last not in updates else [])


def _last_update(tensor: ir.Value) -> ir.Value:
    """Follow the ops that take the tensor as their destination, and are the last to use it."""
    while True:
        updates = [
            result
            for user, number in uses_of(tensor)
            for n, result in enumerate(user.results)
            if destination_index(user, n) == number and is_last_use(user, tensor)
        ]
        if not updates:
            return tensor
        tensor = updates[0]


def write_through(run: Run, update: ir.Value, lent: ir.Value) -> None:
    """Copy `update` to the part of the lent buffer that it is an update of."""
    views, value = [], update
    while value != lent and (op := defining_op(value)) is not None:
        views += [op] if op.name in VIEW_OPS else []
        value = op.operands[
            0 if op.name in VIEW_OPS else destination_index(op, result_number(value))
        ]
    op = update.owner.operation
    builder, buffer = Builder.after(op), lent.owner.operation.operands[0]
    if _may_be_a_copy(views, buffer):
        message = "this updates a reshaped slice of a writable buffer; reshape the update instead"
        raise run.error(op, message)
    if views:
        for view in reversed(views):
            clone = builder.clone(view)
            clone.operands[0], value = value, clone.result
        wanted = Form(buffer.type.memory_space, is_window=True).as_type(value.type)
        buffer = builder.value(TO_BUFFER, [value], wanted, read_only=ir.UnitAttr.get())
    builder.op(MATERIALIZE, [update, buffer], [], {"writable": ir.UnitAttr.get()})


def _may_be_a_copy(views: list[ir.Operation], buffer: ir.Value) -> bool:
    """Whether the last view, which comes first, may merge axes that are not contiguous."""
    layout = Layout.of(buffer.type)
    for view in reversed(views):
        if layout is None or not view.result.type.has_rank:
            return True
        layout = _layout_after(view, layout)
    return layout is None and bool(views)


def _layout_after(view: ir.Operation, layout: Layout) -> Layout | None:
    shape = list(map(static, view.result.type.shape))
    if view.name == "tensor.extract_slice":
        window = static_window(view)
        starts, sizes, steps = (list(map(static, part)) for part in window)
        return layout.sliced(starts, sizes, steps, kept_axes(window[1], view.result.type.shape))
    if view.name == "tensor.cast":
        return layout.resized(shape)
    if view.name == "tensor.reshape":
        return Layout.identity(shape) if layout.plain else None
    groups = reassociation_of(view)
    is_collapse = view.name == "tensor.collapse_shape"
    return layout.collapsed(groups) if is_collapse else layout.expanded(groups, shape)
