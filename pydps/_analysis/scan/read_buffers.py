"""Reads the ops that make, pick, measure and free whole buffers."""

from mlir import ir

from pydps._analysis.model.order import Node
from pydps._analysis.model.reasons import Reason, Refusal
from pydps._analysis.model.storage import Kind, Query, View
from pydps._analysis.model.subsets import WHOLE
from pydps._analysis.ops.effects import ADDRESS_OF, FREE, READ, USE
from pydps._analysis.ops.marks import home_of
from pydps._analysis.scan.read_views import add_child
from pydps._analysis.scan.recorder import Reader, Recorder
from pydps._mlir.ops import defining_op, is_buffer, uses_of_number


def _allocation(recorder: Recorder, node: Node) -> None:
    op = node.op
    value = op.result
    home = home_of(op)
    if home is not None:
        parent = recorder.view(home, node)
        view = add_child(recorder, node, parent, parent.subset, parent.shape, lambda layout: layout)
        view.is_reshape = view.is_same = True
        return
    sizes = recorder.indices.mixed(value.type.shape, list(op.operands)) if len(op.operands) else ()
    kind = Kind.HEAP if op.name == "memref.alloc" else Kind.STACK
    storage = recorder.storage(kind, value, node, sizes)
    storage.view.inputs = recorder.inputs(op, 0) if sizes else ()
    if alignment := op.attributes.get("alignment"):
        storage.alignment = alignment.value
    if isinstance(element := value.type.element_type, ir.VectorType):
        storage.rely_on_alignment(
            node, recorder.model.function.data_layout.needed_alignment(element)
        )
    storage.given_alignment = alignment.value if alignment else storage.alignment


def _dealloc(recorder: Recorder, node: Node) -> None:
    recorder.operand(node, 0, FREE)


def _reallocation(recorder: Recorder, node: Node) -> None:
    """Read a realloc, or a clone with a layout that no alloc has. Its result is ours to free."""
    op = node.op
    is_clone = op.name == "bufferization.clone"
    source = recorder.typed_operand(node, 0, READ if is_clone else READ | FREE)
    if not is_clone:
        source.storage.why_fixed = Refusal(Reason.NOT_MODELED, node)
    sizes = source.view.shape if is_clone else [recorder.indices.of(v) for v in op.operands[1:]]
    recorder.storage(Kind.RECEIVED, op.result, node, sizes)
    recorder.model.left_alone.append(node)


def _global(recorder: Recorder, node: Node) -> None:
    value = node.op.result
    symbol = recorder.model.function.siblings.get(node.op.attributes["name"].value)
    if symbol is None:
        recorder.unknown(value, node)
        return
    shape, layout = recorder.shape(value), recorder.layout(value)
    recorder.define(View(value, recorder.shared(symbol), WHOLE, shape, layout, node, inputs=()))


def _select(recorder: Recorder, node: Node) -> None:
    if is_buffer(node.op.result.type):
        sources = [recorder.typed_operand(node, number, USE) for number in (1, 2)]
        shapes = zip(sources[0].view.shape, sources[1].view.shape, strict=True)
        alias = recorder.alias(node.op.result, node, [], [a if a == b else None for a, b in shapes])
        alias.is_choice = True
        for source in sources:
            recorder.link(alias, source)
        # A local buffer may yet sink below the place that the select moves up to.
        if not any(root.is_local for root in alias.roots()):
            alias.view.inputs = recorder.inputs(node.op, 0)


def _dim(recorder: Recorder, node: Node) -> None:
    view, axis = recorder.view(node.op.operands[0], node), recorder.indices.of(node.op.operands[1])
    if isinstance(axis, int) and 0 <= axis < len(view.shape) and not node.scope.opaque_depth:
        view.storage.queries.append(Query(node, view.shape[axis]))
        return
    recorder.operand(node, 0, USE)
    # Such a size is an affine symbol only as long as its buffer is made where it is now.
    if not isinstance(axis, int) and _feeds_affine_op(node.op.result):
        recorder.capture(node, view)


def _feeds_affine_op(size: ir.Value) -> bool:
    return any(user.name.startswith("affine.") for user, _ in uses_of_number(size))


def _poison(recorder: Recorder, node: Node) -> None:
    if is_buffer(node.op.result.type):
        recorder.unknown(node.op.result, node).may_be_absent = True


def _address(recorder: Recorder, node: Node) -> None:
    recorder.unknown_op(node)
    for user, number in uses_of_number(node.op.result):
        if user.name == "llvm.inttoptr":
            recorder.view(node.op.operands[0], node).storage.needs_identity = node
        elif user.name.endswith(".store") and number == 0:
            # MLIR's deallocation pipeline lists addresses in a local buffer, only to compare them.
            target = defining_op(user.operands[1])
            is_local = target is not None and target.name.startswith("memref.alloc")
            recorder.model.stores_buffers |= not is_local


def _to_tensor(recorder: Recorder, node: Node) -> None:
    # The tensor's users are unknown ops, and those reach whatever is captured.
    recorder.capture(node, recorder.operand(node, 0, READ).view, Reason.BEHIND_TENSOR)


def _to_buffer(recorder: Recorder, node: Node) -> None:
    recorder.alias(node.op.result, node, [recorder.shared(Kind.WORLD).view]).is_writable = False


BUFFER_READERS: dict[str, Reader] = {
    "arith.select": _select,
    "bufferization.clone": _reallocation,
    "bufferization.to_buffer": _to_buffer,
    "bufferization.to_tensor": _to_tensor,
    "memref.alloc": _allocation,
    "memref.alloca": _allocation,
    "memref.dealloc": _dealloc,
    "memref.dim": _dim,
    ADDRESS_OF: _address,
    "memref.get_global": _global,
    "memref.realloc": _reallocation,
    "ub.poison": _poison,
}
