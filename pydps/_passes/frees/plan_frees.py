"""Allocates each temporary as late as it can be, and frees it right after its last use."""

from collections.abc import Iterator

from mlir import ir

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.order import Node, Scope
from pydps._analysis.model.reasons import Reason
from pydps._analysis.model.storage import Kind, Storage
from pydps._analysis.ops.annotations import MAY_NEED_FREE, SIZES, SPLIT_FROM, needs_free
from pydps._analysis.ops.effects import ADDRESS_OF
from pydps._analysis.ops.task_ends import CONCURRENT_OPS, ends_in_its_region
from pydps._analysis.placement.motion import Motion
from pydps._analysis.queries.dependence import operand_obstacle
from pydps._analysis.queries.lifetimes import Lifetime, lifetime_of
from pydps._graphs import post_order
from pydps._mlir.building import Builder, after
from pydps._mlir.joins import BRANCHES, YIELDS, drop_arguments, split_edge
from pydps._mlir.ops import address_of, is_buffer, is_tensor, terminator_of, uses_of, uses_of_number
from pydps._passes.edits.llvm_claims import drop_claims_not_to_read
from pydps._passes.edits.marker import Marker
from pydps._passes.edits.moves import apply_motion
from pydps._passes.frees.returned_buffers import free_undecided_results
from pydps._passes.run import Run
from pydps._report.journal import Journal

_KNOWN_DIALECTS = (
    "affine.", "arith.", "bufferization.", "func.", "linalg.", "memref.", "scf.", "vector.",
)  # fmt: skip
_TERMINATORS = {
    *YIELDS, "func.return", "linalg.yield", "memref.atomic_yield", "scf.forall.in_parallel",
    "scf.reduce", "scf.reduce.return", "vector.yield",
}  # fmt: skip


def plan_frees(run: Run) -> bool:
    models = run.program.models
    drop_claims_not_to_read(run.program)
    for function, model in models.items():
        has_guards = any(MAY_NEED_FREE in node.op.attributes for node in model.annotations)
        for node in free_undecided_results(model):
            run.journal.note("may-leak", function, node)
        for node in model.annotations:
            if SIZES not in node.op.attributes and SPLIT_FROM not in node.op.attributes:
                node.op.erase()  # As a use, it would keep a view alive.
        # The model has not seen the guarded frees, so it cannot tell which others come too late.
        free_temporaries(model, run.journal, keeps_good_frees=not has_guards)
    return True


def free_temporaries(model: Model, journal: Journal, *, keeps_good_frees: bool = True) -> None:
    """Write the frees of one function. A note names a buffer that others may keep instead."""
    joined = {view.storage for join in model.joins for view in join.views}
    motion, sites, marker = Motion(model), _Sites(), Marker()
    wanted: list[tuple[Storage, Lifetime]] = []
    for storage in model.storages:
        if storage.kind is Kind.STACK and (
            link := storage.view.place.op.attributes.get(SPLIT_FROM)
        ):
            _raise_out_of_loops(motion, storage, model.split_origins[link])
        if storage.kind not in (Kind.HEAP, Kind.RECEIVED):
            continue
        value, birth = storage.view.value, storage.view.place
        is_owed = needs_free(value) or storage in joined
        if storage.why_fixed:
            if is_owed and not storage.frees and _is_only_seen_by_others(storage):
                if _dies_with_its_scope(model, storage):
                    wanted.append((storage, lifetime_of(storage, birth, to_end_of_scope=True)))
                else:
                    journal.note("may-leak", model.function, birth if birth.op else None)
            continue
        assert storage.birth is not None
        if storage.birth.scope is not birth.scope or storage.birth.work_before > birth.work_before:
            birth = storage.birth
            motion.sink(storage, birth)
        if storage.hand_overs and storage.is_temporary:
            motion.stranded_queries += storage.queries  # Its receiver may have freed it by then.
            storage.queries = []
        # MLIR cannot lower a dealloc in another memory space, so none is added there.
        if storage.frees or is_owed or value.type.memory_space is None:
            wanted.append((storage, lifetime_of(storage, birth)))
    misplaced = [
        (s, life)
        for s, life in wanted
        if s.view.is_moved or not (keeps_good_frees and _is_freed_so(s, life))
    ]
    for storage, lifetime in reversed(misplaced):
        marker.drop_frees(storage)
        for point in sites.of(lifetime):
            Builder(point, storage.view.value.location).dealloc(storage.view.value)
    apply_motion(motion, marker, {})
    marker.answer(motion.stranded_queries)
    marker.sweep()
    drop_arguments(sites.split_edges)


def _raise_out_of_loops(motion: Motion, storage: Storage, origin: ir.Block) -> None:
    """Move an alloca that was split off one in `origin` out of loops, lest the stack grow."""
    view, target = storage.view, None
    scope = view.place.scope
    while scope.block != origin:
        is_in_origins_region = scope.block.owner == origin.owner
        if scope.dominator:
            outer = scope.dominator.terminator
        elif scope.construct.node and not is_in_origins_region:
            outer = scope.construct.node
        else:
            break
        if scope.repeats and not operand_obstacle(
            motion.model, view.inputs or (), view.place, outer
        ):
            target = outer
        scope = outer.scope
    if target:
        motion.hoist(view, target)


def _is_only_seen_by_others(storage: Storage) -> bool:
    """Whether a tensor op or an unknown op sees `storage`, and nobody else is to free it."""
    assert storage.why_fixed is not None
    is_seen = storage.why_fixed.reason in (Reason.BEHIND_TENSOR, Reason.ESCAPES)
    return is_seen and not any(member.hand_overs for member in storage.family())


def _dies_with_its_scope(model: Model, storage: Storage) -> bool:
    family = storage.family()
    through = [join for join in model.joins if join.views[0].storage in family[:-1]]
    if any(storage in join.inner_allocations() for join in through):
        return False
    edges = {(address_of(e.op), e.operand) for join in through for e in join.edges}

    def made_from(value: ir.Value) -> list[ir.Value]:
        results = (result for user, _ in uses_of(value) for result in user.results)
        return [result for result in results if is_tensor(result.type) or is_buffer(result.type)]

    values = post_order([member.view.value for member in family], made_from)
    uses = [
        (op, n) for value in values for op, n in uses_of(value) if (address_of(op), n) not in edges
    ]
    uses += [
        use for user, _ in uses if user.name == ADDRESS_OF for use in uses_of_number(user.result)
    ]
    return all(
        _is_done_in_scope(model, user, storage.view.place.scope)
        and not _keeps_or_frees(user, number)
        for user, number in uses
    )


def _keeps_or_frees(user: ir.Operation, operand: int) -> bool:
    is_stored = user.name in ("affine.store", "llvm.store", "memref.store") and operand == 0
    return is_stored or user.name in ("bufferization.dealloc", "gpu.dealloc")


def _is_done_in_scope(model: Model, user: ir.Operation, scope: Scope) -> bool:
    """Whether `user` passes nothing on to a later scope, and leaves no task running."""
    callee = model.function.callee_of(user)
    if user == terminator_of(user.block) and _may_end_block(user):
        return False
    if callee and callee in model.summaries and model.summaries[callee].tasks:
        return False
    if user.name.startswith(CONCURRENT_OPS) and not ends_in_its_region(user):
        return False
    holder = user.parent.operation
    while holder != scope.block.owner.operation:
        if not ends_in_its_region(holder):
            return False
        holder = holder.parent.operation
    return True


def _may_end_block(op: ir.Operation) -> bool:
    """Whether a block's last op may be a terminator. An unknown op's region may have none."""
    name = op.name
    return name in _TERMINATORS or not name.startswith(_KNOWN_DIALECTS)


def _is_terminator(node: Node) -> bool:
    return node is node.scope.terminator and _may_end_block(node.op)


def _is_freed_so(storage: Storage, lifetime: Lifetime) -> bool:
    """Whether `storage` has a dealloc wherever it dies, with no other traffic in between."""
    wanted = [(node.scope, _traffic_after(node)) for node in lifetime.last_uses]
    for scope, number in lifetime.dying_edges:
        successor = scope.successors[number]
        wanted.append((successor, successor.entry.traffic_before))
    found = [(free.node.scope, free.node.traffic_before) for free in storage.frees]
    is_whole = all(free.view.uncast() is storage.view for free in storage.frees)
    is_late = all(
        free.node.position > node.position or _is_terminator(node)
        for free in storage.frees
        for node in lifetime.last_uses
        if node.scope is free.node.scope
    )
    return is_whole and is_late and len(found) == len(wanted) and set(found) == set(wanted)


def _traffic_after(node: Node) -> int:
    return node.traffic_before if _is_terminator(node) else node.traffic_after


class _Sites:
    """Where deallocs go. An edge gets a block of its own if its target has other ways in."""

    def __init__(self) -> None:
        self._blocks: dict[tuple[Scope, int], ir.Block] = {}
        self.split_edges: list[tuple[ir.Operation, int]] = []

    def of(self, lifetime: Lifetime) -> Iterator[ir.InsertionPoint]:
        for node in lifetime.last_uses:
            if node is node.scope.entry:
                yield ir.InsertionPoint.at_block_begin(node.scope.block)
            else:
                yield (ir.InsertionPoint(node.op) if _is_terminator(node) else after(node.op))
        for edge in lifetime.dying_edges:
            if edge not in self._blocks:
                self._blocks[edge] = self._block_on(*edge)
            yield ir.InsertionPoint.at_block_begin(self._blocks[edge])

    def _block_on(self, scope: Scope, number: int) -> ir.Block:
        target = scope.successors[number].block
        if len(target.predecessors) == 1:
            return target
        if scope.terminator.op.name in BRANCHES:
            self.split_edges.append((scope.terminator.op, number))
        return split_edge(scope.terminator.op, number).block
