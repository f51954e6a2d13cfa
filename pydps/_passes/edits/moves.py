"""Makes the IR follow what has moved in a model, and what has changed its type there."""

from collections.abc import Iterable, Mapping

from mlir import ir

from pydps._analysis.model.order import Node, Scope
from pydps._analysis.model.storage import Input, View
from pydps._analysis.ops.marks import ALLOCATIONS
from pydps._analysis.placement.motion import Motion
from pydps._analysis.placement.view_paths import Step, ViewOp
from pydps._graphs import post_order
from pydps._mlir.building import Builder, integer
from pydps._mlir.layouts import encoded, window_attributes
from pydps._passes.edits.emitter import Emitter
from pydps._passes.edits.marker import Marker


def apply_motion(motion: Motion, marker: Marker, steps: Mapping[View, Step]) -> None:
    """Move the ops, and build the views in `steps`, which exist only in the model so far."""
    moved = [view for view in parents_first(motion.views) if view.is_moved]
    anchors = _Anchors(motion, moved)
    for raised in motion.ops:
        anchors.hold(raised.place, before=anchors.at(raised.follower))
    emitters: dict[Scope, Emitter] = {}
    for view in sorted(moved, key=lambda view: view.place.position):
        anchor = anchors.at(view.place)
        if view in steps:
            view.value = _build(view, steps[view], anchor)
        else:
            emitter = emitters.setdefault(view.place.scope, Emitter(Builder.before(anchor)))
            _move(marker, view.value.owner.operation, anchor, view.inputs or (), emitter)
    # A raised op comes after the views that were put at its place.
    for raised in {raised.old.address: raised for raised in motion.ops}.values():
        anchor = anchors.at(raised.place)
        _move(marker, raised.old.op, anchor, raised.inputs, Emitter(Builder.before(anchor)))
    for view in moved:
        marker.release(view.value)
    anchors.erase()


def parents_first(views: Mapping[View, None]) -> list[View]:
    return post_order(
        views, lambda view: [view.parent] if view.parent and view.parent in views else []
    )


class _Anchors:
    """The op that each place is before. If that op moves, a placeholder keeps the spot."""

    def __init__(self, motion: Motion, moved: list[View]) -> None:
        model = motion.model
        leaving = {model.definition_of(view.value).address for view in moved if view.value}
        leaving.update(op.old.address for op in motion.ops)
        self._placeholders: dict[Node, ir.Operation] = {}
        for node in (*(view.place for view in moved), *(op.follower for op in motion.ops)):
            is_original = model.nodes.get(node.address) is node
            if is_original and node.address in leaving and node not in self._placeholders:
                self.hold(node, before=node.op)

    def hold(self, node: Node, before: ir.Operation) -> None:
        self._placeholders[node] = Builder.before(before).placeholder(ir.IndexType.get())

    def at(self, node: Node) -> ir.Operation:
        return self._placeholders.get(node) or node.op

    def erase(self) -> None:
        for placeholder in self._placeholders.values():
            placeholder.erase()


def _move(
    marker: Marker,
    op: ir.Operation,
    anchor: ir.Operation,
    inputs: Iterable[Input],
    emitter: Emitter,
) -> None:
    op.move_before(anchor)
    emitter.go_on(Builder.before(op))
    for scalar in inputs:
        if scalar.definition is None:
            marker.recheck([op.operands[scalar.operand]])
            op.operands[scalar.operand] = emitter.value(scalar.expr)


def _build(view: View, step: Step, anchor: ir.Operation) -> ir.Value:
    assert view.parent is not None and view.layout is not None
    source = view.parent.value
    builder = Builder(ir.InsertionPoint(anchor), anchor.location)
    sizes = Emitter(builder).values(scalar.expr for scalar in view.inputs or ())
    shape = ir.DenseI64ArrayAttr.get(encoded(view.layout.shape))
    groups = ir.ArrayAttr.get([ir.ArrayAttr.get(list(map(integer, g))) for g in step.groups])
    attributes = {}
    if step.op in (ViewOp.COLLAPSE, ViewOp.EXPAND):
        attributes["reassociation"] = groups
    if step.op is ViewOp.EXPAND:
        attributes["static_output_shape"] = shape
    elif step.op is ViewOp.TRANSPOSE:
        attributes["permutation"] = ir.AffineMapAttr.get(
            ir.AffineMap.get_permutation(step.groups[0])
        )
    elif step.op is ViewOp.REPEAT:
        attributes = window_attributes([0] * len(view.shape), view.layout.shape, step.groups[0])
    elif step.op is ViewOp.REINTERPRET:
        attributes = window_attributes([0], view.layout.shape, view.layout.strides)
    type_ = view.layout.as_type(source.type)
    return builder.op(step.op.value, [source, *sizes], [type_], attributes).result


def apply_types(views: Mapping[View, None], marker: Marker) -> None:
    """Give each view the layout that it has in the model."""
    for view in parents_first(views):
        op = view.value.owner.operation
        if view.parent is None or view.layout is None:
            continue
        if op.name in ALLOCATIONS:
            view.value = marker.give_type(view.value, view.parent.value.type)
        else:
            view.value.set_type(view.layout.as_type(view.value.type))


def erase_idle_casts(views: Iterable[View], marker: Marker) -> None:
    for view in views:
        op = view.value.owner.operation
        if op.name == "memref.cast" and op.operands[0].type == view.value.type:
            marker.replace(op, op.operands[0])
