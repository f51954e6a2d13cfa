"""Settles what the input's own `to_tensor` ops mean, where their buffer changes.

As in MLIR's bufferization, such a tensor *is* the buffer: a use sees the stores before it.
"""

from collections.abc import Iterator
from functools import reduce

from mlir import ir

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.order import (
    Node,
    dominates,
    enclosing_scopes,
    lifted,
    may_follow,
    meet,
    outside_loops,
)
from pydps._analysis.model.storage import Access, Kind
from pydps._analysis.model.subsets import are_disjoint
from pydps._analysis.ops.annotations import LEFT_ON_TENSORS, ON_TENSORS, PASSED_THROUGH
from pydps._analysis.ops.chains import MATERIALIZE, makes_new_buffer
from pydps._analysis.ops.effects import FREE, USE, WRITE
from pydps._analysis.ops.tensor_values import (
    ALLOC_TENSOR,
    TO_BUFFER,
    TO_TENSOR,
    data_uses,
    is_ranked_tensor,
)
from pydps._errors import Error
from pydps._graphs import post_order
from pydps._mlir.building import Builder
from pydps._mlir.diagnostics import format_diagnostic
from pydps._mlir.joins import all_joins
from pydps._mlir.ops import address_of, is_tensor, outermost, uses_of
from pydps._passes.edits.new_buffers import tensor_copy
from pydps._passes.lower.lent_updates import is_lent, updates_of, write_through
from pydps._passes.run import Run

# For each place at which a buffer is copied, the uses of its tensor that read that copy.
Places = dict[Node, list[tuple[ir.Operation, int]]]

_KNOWN_EFFECTS = {MATERIALIZE: WRITE, "bufferization.dealloc": FREE, "gpu.dealloc": FREE}


def settle_wrapped_buffers(run: Run) -> bool:
    has_changed = False
    for function in (each for each in run.program.defined if not each.has(LEFT_ON_TENSORS)):
        ops = run.program.ops_of(function)
        wrappers = [op for op in ops if op.name == TO_TENSOR and is_ranked_tensor(op.result)]
        if not wrappers:
            continue
        has_changed, uses = True, _Uses(run, run.program.models[function])
        for wrapper in wrappers:
            if "restrict" not in wrapper.attributes:
                _refuse_two_readings(run, uses, wrapper)
        for wrapper, places in [(wrapper, uses.snapshot_places(wrapper)) for wrapper in wrappers]:
            _settle(run, wrapper, places)
            if run.options.fuse_elementwise and function.has(ON_TENSORS) and not places:
                _read_where_used(wrapper.result)
    return has_changed


class _Uses:
    """Who reads a wrapped buffer through its tensor, and who changes it directly."""

    def __init__(self, run: Run, model: Model) -> None:
        self._run, self._model = run, model
        self._receivers = {
            (address_of(edge.op), edge.operand): join.receivers
            for join in all_joins(run.program.ops_of(model.function))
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
            for root in view.storage.roots()
            if root.kind not in (Kind.WORLD, Kind.UNKNOWN)
            for access in root.accesses
            if self._effect_of(access) & effect
            and not (root is view.storage and are_disjoint(access.subset, view.subset))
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
            callee = self._model.function.callee_of(user)
            if receivers := self._receivers.get((address_of(user), number)):
                names += receivers if joined and user.name.endswith(_EXITS) else []
            elif callee and not callee.has_fixed_signature:
                passed = callee.arguments_by_result(PASSED_THROUGH)
                names += [user.results[result] for result in passed if passed[result] == number]
            else:
                names += [r for r in user.results if is_tensor(r.type) and not makes_new_buffer(r)]
        return names

    def snapshot_places(self, wrapper: ir.Operation) -> Places:
        """Where to copy the buffer for each use, if the tensor could not do without a copy."""
        made, reads = self.node_of(wrapper), list(self.reads(wrapper))
        frees = [free.node for free in self.changes(wrapper, FREE)]
        stores = [write.node for write in self.changes(wrapper, WRITE)]
        is_freed = any(may_follow(read, free, since) for free in frees for read, since in reads)
        if not (is_freed or is_lent(wrapper) or any(read in stores for read, _ in reads)):
            return {}
        users = {use: self._holder(use[0], made) for use in data_uses(wrapper.result)}
        latest = [
            reduce(meet, (free for free in frees if may_follow(user, free, made)), user)
            for user in users.values()
        ]
        if latest and is_lent(wrapper) and updates_of(wrapper):
            return {outside_loops(reduce(meet, latest), made): list(users)}
        places: Places = {}
        for use, own in sorted(zip(users, latest, strict=True), key=lambda pair: pair[1].position):
            for store in stores if own is not users[use] else ():
                if may_follow(store, own, made) and may_follow(users[use], store, own):
                    raise _refusal(
                        self._run,
                        (store, f"'{store.op.name}' changes a buffer that is then freed"),
                        (users[use], "its tensor is used here; free the buffer after that"),
                    )
            place = next((earlier for earlier in places if dominates(earlier, own)), own)
            places.setdefault(place, []).append(use)
        return places

    def _holder(self, user: ir.Operation, made: Node) -> Node:
        """The innermost op around `user` before which a copy can stand, and runs in time."""
        node = self.node_of(outermost(user))
        inner = (scope for scope in enclosing_scopes(node) if scope.depth > made.scope.depth)
        depths = [scope.depth - 1 for scope in inner if scope.construct.is_opaque]
        return lifted(node, min(depths, default=node.scope.depth))


_EXITS = ("yield", "condition", "br", "switch", "return")


def _refuse_two_readings(run: Run, uses: _Uses, wrapper: ir.Operation) -> None:
    """Raise an error if the tensor is used before and after a store, so with two values."""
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
            if not _is_next_rounds_tensor(made, store, later):
                raise _refusal(
                    run,
                    (store, f"'{store.op.name}' changes a buffer between uses of its tensor"),
                    (made, "the tensor is made here; make one after the change, or of a copy"),
                    (earlier, "it is used here, before the change"),
                    (later, "it is used here, after the change"),
                )


def _is_next_rounds_tensor(made: Node, store: Node, read: Node) -> bool:
    """Whether a loop's body stores and then yields a new tensor, which is all that `read` sees."""
    scope = made.scope
    is_yielded = scope.repeats and any(
        user == scope.terminator.op for user, _ in uses_of(made.op.result)
    )
    is_before = scope.contains(store) and store.position < made.position
    return is_yielded and is_before and not store.position < read.position <= scope.terminator.end


def _refusal(run: Run, problem: tuple[Node, str], *notes: tuple[Node, str]) -> Error:
    lines = [format_diagnostic(run.source.locate(at.op.location), "note", n) for at, n in notes]
    return Error("\n".join([str(run.error(problem[0].op, problem[1])), *lines]))


def _settle(run: Run, wrapper: ir.Operation, places: Places) -> None:
    """Have the tensor's users read copies, and update a lent buffer as asked."""
    tensor, lends = wrapper.result, is_lent(wrapper)
    for update in updates_of(wrapper) if places and lends else ():
        write_through(run, update, tensor)
    for place, uses in places.items():
        copy = tensor_copy(Builder.before(place.op), tensor)
        for user, number in uses:
            # Writing through its own buffer is how a lent tensor is meant to change.
            if not (lends and user.name == TO_BUFFER):
                user.operands[number] = copy


def _read_where_used(tensor: ir.Value) -> None:
    """Copy the tensor at each use. Fusion may move a read past a store, but it moves no copy."""
    for user, number in data_uses(tensor):
        if user.name not in (ALLOC_TENSOR, TO_BUFFER) and not len(user.successors):
            user.operands[number] = tensor_copy(Builder.before(outermost(user)), tensor)
