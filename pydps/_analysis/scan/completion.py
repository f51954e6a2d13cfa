"""Completes a model with what follows from the function as a whole."""

from functools import reduce

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.order import Construct, Node, lifted, meet, outside_loops
from pydps._analysis.model.reasons import Reason, Refusal
from pydps._analysis.model.storage import Access, Kind, Storage, between, node_position
from pydps._analysis.model.subsets import WHOLE
from pydps._analysis.ops.effects import FREE, READ, USE, WRITE
from pydps._analysis.scan.read_concurrency import complete_concurrency
from pydps._analysis.scan.read_loops import find_kills, is_certain_write
from pydps._mlir.layouts import memory_space_of

_PRIVATE = (None, "#gpu.address_space<private>")


def complete(model: Model) -> None:
    _use_idle_views(model)
    for storage in model.storages:
        storage.accesses.sort(key=node_position)
    for storage in model.storages:
        if storage.kind is Kind.ALIAS:
            storage.mirror(storage.accesses)
            _pass_on_constraints(storage)
    complete_concurrency(model)
    for node in model.intricate_bodies:
        _charge_body_to_its_op(model, node)
    for join in model.joins:
        if join.views[0].storage.kind is Kind.ALIAS:
            for storage in join.inner_allocations():
                storage.why_fixed = storage.why_fixed or Refusal(
                    Reason.CARRIED, join.incoming[-1].node
                )
    if model.loops:
        find_kills(model, _writes_by_construct(model))
    _expose_shared_memory(model)
    _expose_to_other_threads(model)
    for storage in model.storages:
        if storage.capture:
            storage.why_fixed, storage.is_live_on_exit = storage.capture, True
        if storage.is_local:
            storage.birth = _latest_birth(storage)


def _use_idle_views(model: Model) -> None:
    """Count an unread view in another scope as a use, so that no allocation sinks past it."""
    if len(model.scopes) == 1:
        return
    used = {access.view for storage in model.storages for access in storage.accesses}
    for view in model.views.values():
        parent, place = view.parent, view.place
        is_idle = not (view.children or view in used)
        if parent is None or not is_idle or place.scope is view.storage.view.place.scope:
            continue
        operand = None if place.op.name.startswith("memref.alloc") else (place.op, 0)
        parent.storage.accesses.append(Access(place, parent, USE, parent.subset, operand=operand))


def _charge_body_to_its_op(model: Model, op: Node) -> None:
    """Count the accesses in a linalg body as the op's too, since they run amid its own."""
    for storage in model.storages:
        effect = USE
        for access in between(storage.accesses, op.position + 1, op.end):
            effect |= access.effect & (READ | WRITE)
        if effect and not op.contains(storage.view.place):
            storage.add([Access(op, storage.view, effect, WHOLE, is_exact=False)])


def _pass_on_constraints(alias: Storage) -> None:
    for storage in alias.roots():
        storage.capture = storage.capture or alias.capture
        storage.needs_identity = storage.needs_identity or alias.needs_identity
        storage.rely_on_alignment(alias.needs_alignment, alias.alignment)
        if alias.frees or alias.hand_overs:
            storage.why_fixed = storage.why_fixed or Refusal(Reason.CARRIED, alias.sources[-1].node)


def _expose_shared_memory(model: Model) -> None:
    """Treat as captured what threads may share outside the default space, as on a GPU.

    They then meet at an op that pydps does not know, such as a barrier.
    """
    world = model.shared.get(Kind.WORLD)
    for storage in model.storages if world else ():
        place = storage.view.place
        if world and storage.is_local and memory_space_of(storage.view.value.type) not in _PRIVATE:
            end = max((lifted(a.node, place.scope.depth).end for a in storage.accesses), default=0)
            for access in between(world.accesses, place.position, end)[:1]:
                storage.capture = storage.capture or Refusal(Reason.ESCAPES, access.node)


def _expose_to_other_threads(model: Model) -> None:
    """Treat as captured what a loop that is mapped to threads uses, if its threads may meet.

    Without a mapping they may run one after the other, so they cannot wait for each other.
    """
    world = model.shared.get(Kind.WORLD)
    for loop in model.loops if world else ():
        assert world and loop.node
        if not (loop.is_parallel and "mapping" in loop.node.op.attributes):
            continue
        for meeting in between(world.accesses, loop.node.position, loop.node.end)[:1]:
            for storage in model.storages:
                is_shared = storage.kind is not Kind.ALIAS and not loop.node.contains(
                    storage.view.place
                )
                if is_shared and between(storage.accesses, loop.node.position, loop.node.end):
                    storage.capture = storage.capture or Refusal(Reason.ESCAPES, meeting.node)


def _writes_by_construct(model: Model) -> dict[Construct, list[Access]]:
    writes: dict[Construct, list[Access]] = {}
    for storage in model.storages:
        for access in storage.accesses:
            if access.node.scope.repeats and is_certain_write(access):
                writes.setdefault(access.node.scope.construct, []).append(access)
    return writes


def _latest_birth(storage: Storage) -> Node:
    definition = storage.view.place
    if storage.why_fixed or not storage.is_temporary:
        return definition
    users = [access.node for access in storage.accesses if access.effect != FREE]
    if not users:
        return definition
    if users[0].scope is definition.scope:
        return users[0]
    return outside_loops(reduce(meet, users), definition)
