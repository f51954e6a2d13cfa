"""Settles what the input's own `to_tensor` ops mean, where their buffer changes.

As in MLIR's bufferization, such a tensor *is* the buffer: a use sees the stores before it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from mlir import ir

from pydps._analysis.functions import Function
from pydps._analysis.graphs import post_order
from pydps._analysis.model import FREE, USE, WRITE, Access, Kind, Model
from pydps._analysis.order import Node, lifted, may_follow
from pydps._analysis.program import Program
from pydps._analysis.regions import are_disjoint
from pydps._errors import Error
from pydps._mlir.diagnostics import format_diagnostic
from pydps._mlir.joins import all_joins
from pydps._mlir.ops import Builder, address_of, after, defining_op, is_tensor, nested_ops, uses_of
from pydps._stages.bufferize.forms import Form
from pydps._stages.survey import TO_BUFFER, TO_TENSOR, Survey
from pydps._stages.tensors.links import (
    MATERIALIZE,
    VIEW_OPS,
    destination_index,
    makes_new_buffer,
    origin_of,
)
from pydps._stages.tensors.ops import (
    ALLOC_TENSOR,
    data_uses,
    is_last_use,
    is_ranked_tensor,
    tensor_copy,
)

_KNOWN_EFFECTS = {MATERIALIZE: WRITE, "bufferization.dealloc": FREE, "gpu.dealloc": FREE}


def settle_wrapped_buffers(program: Program, surveys: Mapping[Function, Survey]) -> None:
    functions = [
        f for f, found in surveys.items() if found.wraps_buffers and not f.is_left_on_tensors
    ]
    if not functions:
        return
    models = program.scan_all()
    program.forget_ops()
    for function in functions:
        ops = function.input_ops
        wrappers = [op for op in ops if op.name == TO_TENSOR and is_ranked_tensor(op.result)]
        uses = _Uses(models[function])
        for wrapper in wrappers:
            if "restrict" not in wrapper.attributes:
                _refuse_two_readings(program, uses, wrapper)
        snapshots = [(wrapper, uses.snapshot_place(wrapper)) for wrapper in wrappers]
        for wrapper, place in snapshots:
            _settle(wrapper, place, [op for op in ops if op.name == MATERIALIZE])
            if program.options.fuse_elementwise and surveys[function].has_bufferizable_ops:
                _read_where_used(wrapper.result)
        function.input_ops = nested_ops(function.op)


class _Uses:
    """Who reads a wrapped buffer through its tensor, and who changes it directly."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._receivers = {
            (address_of(edge.op), edge.operand): join.receivers
            for join in all_joins(model.function.input_ops)
            for edge in join.edges
        }
        world = model.shared.get(Kind.WORLD)
        known_calls = {site.node for site in model.calls}
        self._unknown = {access.node for access in world.accesses} - known_calls if world else set()

    def node_of(self, op: ir.Operation) -> Node:
        return self._model.node_of(op)

    def changes(self, wrapper: ir.Operation, effect: int) -> list[Access]:
        """The ops that are known to write or to free the buffer."""
        view = self._model.views[wrapper.operands[0]]
        return [
            access
            for root, _ in view.storage.backing()
            if root.kind not in (Kind.WORLD, Kind.UNKNOWN)
            for access in root.accesses
            if self._effect_of(access) & effect
            and not (root is view.storage and are_disjoint(access.region, view.region))
        ]

    def _effect_of(self, access: Access) -> int:
        """What the op is known to do, where the model has only what it may do."""
        if access.node not in self._unknown:
            return access.effect
        return _KNOWN_EFFECTS.get(access.node.op.name, USE)

    def reads(self, wrapper: ir.Operation) -> Iterator[tuple[Node, Node]]:
        """Each read, with the op that would make it a read of another tensor if it ran again."""
        made = self.node_of(wrapper)
        direct = post_order([wrapper.result], lambda value: self._names(value, joined=False))
        for value in post_order([wrapper.result], lambda value: self._names(value, joined=True)):
            since = made if value in direct else self._model.views[wrapper.operands[0]].place
            yield from ((self.node_of(user), since) for user, _ in data_uses(value))

    def _names(self, tensor: ir.Value, *, joined: bool) -> list[ir.Value]:
        """The tensors that its users make of the same buffer."""
        names = []
        for user, number in data_uses(tensor):
            callee = self._model.function.callee_of(user) if user.name == "func.call" else None
            if receivers := self._receivers.get((address_of(user), number)):
                names += receivers if joined and user.name.endswith(_EXITS) else []
            elif callee and not callee.has_fixed_signature:
                names += [user.results[r] for r, n in callee.passed_through.items() if n == number]
            else:
                names += [r for r in user.results if is_tensor(r.type) and not makes_new_buffer(r)]
        return names

    def snapshot_place(self, wrapper: ir.Operation) -> ir.Operation | None:
        """Where to copy the buffer, if a read of the tensor could not do without a copy."""
        made, reads = self.node_of(wrapper), list(self.reads(wrapper))
        ends = [
            free.node
            for free in self.changes(wrapper, FREE)
            if any(may_follow(read, free.node, since) for read, since in reads)
        ]
        written = {write.node for write in self.changes(wrapper, WRITE)}
        if not ends and written.isdisjoint(read for read, _ in reads) and not _is_lent(wrapper):
            return None
        users = [self.node_of(user) for user, _ in data_uses(wrapper.result)]
        later = [lifted(node, made.scope.depth) for node in users + ends]
        in_block = [n for n in later if n.scope is made.scope and n.position > made.position]
        return min([*in_block, made.scope.terminator], key=lambda node: node.position).op


_EXITS = ("yield", "condition", "br", "switch", "return")


def _refuse_two_readings(program: Program, uses: _Uses, wrapper: ir.Operation) -> None:
    """A tensor that is used both before and after a store would have two values."""
    made, reads = uses.node_of(wrapper), list(uses.reads(wrapper))
    users = [uses.node_of(user) for user, _ in data_uses(wrapper.result)]
    for store in (access.node for access in uses.changes(wrapper, WRITE)):
        pairs = (
            (earlier, later)
            for later, since in reads
            if later is not store and may_follow(later, store, since)
            for earlier in users
            if earlier is not store and may_follow(store, earlier, since)
        )
        for earlier, later in pairs:
            lines = [
                (store, "error", f"'{store.op.name}' changes a buffer between uses of its tensor"),
                (made, "note", "the tensor is made here; make one after the change, or of a copy"),
                (earlier, "note", "it is used here, before the change"),
                (later, "note", "it is used here, after the change"),
            ]
            raise Error(
                "\n".join(
                    format_diagnostic(program.locate(node.op.location), level, message)
                    for node, level, message in lines
                )
            )


def _is_lent(wrapper: ir.Operation) -> bool:
    return "restrict" in wrapper.attributes and "writable" in wrapper.attributes


def _settle(
    wrapper: ir.Operation, place: ir.Operation | None, materializations: list[ir.Operation]
) -> None:
    """Have the tensor's users read a copy made at `place`, and update a lent buffer as asked."""
    if place is None:
        return
    tensor, users = wrapper.result, data_uses(wrapper.result)
    if _is_lent(wrapper):
        updates = [op.result for op in materializations if _lands_in(op, tensor)]
        last = _last_update(tensor)
        updates += [last] if last != tensor and last not in updates else []
        for update in updates:
            _write_through(update, tensor)
        # Writing through its own buffer is how a lent tensor is meant to change.
        users = [(user, number) for user, number in users if user.name != TO_BUFFER]
    copy = tensor_copy(Builder.before(place), tensor)
    for user, number in users:
        user.operands[number] = copy


def _read_where_used(tensor: ir.Value) -> None:
    """Fusion may move a read of a tensor past a store to its buffer, but it moves no copy."""
    for user, number in data_uses(tensor):
        if user.name not in (ALLOC_TENSOR, TO_BUFFER) and not len(user.successors):
            is_enclosed = user.parent.name in ("scf.forall.in_parallel", "vector.mask")
            place = user.parent.operation if is_enclosed else user
            user.operands[number] = tensor_copy(Builder.before(place), tensor)


def _lands_in(materialization: ir.Operation, lent: ir.Value) -> bool:
    return bool(len(materialization.results) and origin_of(materialization.result) == lent)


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


def _write_through(update: ir.Value, lent: ir.Value) -> None:
    """Copy `update` to the part of the lent buffer that it is an update of."""
    views, value = [], update
    while value != lent and (op := defining_op(value)) is not None:
        views += [op] if op.name in VIEW_OPS else []
        number = (
            0 if op.name in VIEW_OPS else destination_index(op, ir.OpResult(value).result_number)
        )
        value = op.operands[number]
    op = update.owner.operation
    builder, buffer = Builder(after(op), op.location), lent.owner.operation.operands[0]
    if views:
        for view in reversed(views):
            clone = builder.clone(view)
            clone.operands[0], value = value, clone.result
        wanted = Form(buffer.type.memory_space, is_window=True).as_type(value.type)
        buffer = builder.value(TO_BUFFER, [value], wanted, read_only=ir.UnitAttr.get())
    builder.op(MATERIALIZE, [update, buffer], [], {"writable": ir.UnitAttr.get()})
