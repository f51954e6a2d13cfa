"""Reads the ops whose work runs beside other work: DMAs, GPU ops, tasks and teams of threads.

Each is known only if the op that waits for it is. Any other stays an unknown op.
"""

from collections.abc import Iterator

from mlir import ir

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.order import Node
from pydps._analysis.model.reasons import Reason, Refusal
from pydps._analysis.model.storage import Access, Kind, Storage, between
from pydps._analysis.model.subsets import WHOLE
from pydps._analysis.ops.effects import CERTAIN, EFFECTS, KILL, READ, USE, WRITE, concurrent_effects
from pydps._analysis.ops.task_ends import handles_of, is_handle, is_wait
from pydps._analysis.ops.waits import (
    DMA_STARTS,
    DMA_WAITS,
    dma_waits,
    has_foreign_token,
    tag_number,
    wait_for_token,
)
from pydps._analysis.scan.read_effects import read_effects
from pydps._analysis.scan.recorder import Recorder
from pydps._mlir.ops import address_of, defining_op, enclosing, is_buffer, uses_of

# Several threads run the region, and the op ends when all have.
_TEAMS = ("gpu.launch", "omp.parallel", "omp.teams")
# Inside a team, these share out the work or have its threads meet. No other thread takes part.
_WITHIN_TEAMS = (
    "gpu.barrier", "omp.barrier", "omp.distribute", "omp.loop_nest", "omp.master", "omp.section",
    "omp.sections", "omp.simd", "omp.single", "omp.wsloop",
)  # fmt: skip
_DEVICE_USERS = ("gpu.dealloc", "gpu.launch_func", "gpu.memcpy", "gpu.memset")


def read_concurrent_op(recorder: Recorder, node: Node) -> bool:
    """Record the op itself, if it is known. Its regions are yet to be read."""
    op, model = node.op, recorder.model
    name, effects = op.name, concurrent_effects(op)
    is_meeting = name in _WITHIN_TEAMS and enclosing(op, *_TEAMS) is not None
    has_known_region = name in _TEAMS or name == "async.execute"
    if not (effects or is_meeting or has_known_region or _only_orders(op)):
        return False
    is_ongoing = name in DMA_STARTS or (handles_of(op) and not _only_orders(op))
    wait = _wait_for(recorder, op) if is_ongoing else None
    if (
        has_foreign_token(op)
        or (is_ongoing and wait is None)
        or (name in DMA_WAITS and not _waits_on(recorder, op))
    ):
        return False
    if effects:
        read_effects(recorder, node, op, effects)
    else:
        _read_operands_and_results(recorder, node)
    has_waited = any(map(is_handle, op.operands)) and not handles_of(op)
    if is_meeting or is_wait(op) or has_waited:
        recorder.meet_other_code(node, may_synchronize=False)
    if is_wait(op):
        recorder.may_stop(node)  # The work may have failed.
    if len(op.regions):
        model.teams.append(node)
    if wait is not None:
        model.ongoing.append((node, wait))
    return True


def _only_orders(op: ir.Operation) -> bool:
    """Whether `op` has no work of its own on any buffer that the host can reach."""
    if op.name in ("gpu.alloc", "gpu.dealloc"):
        return _is_on_the_device(next(v for v in (*op.results, *op.operands) if is_buffer(v.type)))
    return op.name in ("async.await", "gpu.wait")


def _is_on_the_device(buffer: ir.Value) -> bool:
    maker = defining_op(buffer)
    is_ours = maker is not None and maker.name == "gpu.alloc"
    return is_ours and all(user.name in _DEVICE_USERS for user, _ in uses_of(buffer))


def _wait_for(recorder: Recorder, op: ir.Operation) -> ir.Operation | None:
    return (
        _waits_on(recorder, op).get(address_of(op)) if op.name in DMA_STARTS else wait_for_token(op)
    )


def _waits_on(recorder: Recorder, dma: ir.Operation) -> dict[int, ir.Operation]:
    tag = dma.operands[tag_number(dma)]
    if tag not in recorder.dma_waits:
        recorder.dma_waits[tag] = dma_waits(tag)
    return recorder.dma_waits[tag]


def _read_operands_and_results(recorder: Recorder, node: Node) -> None:
    op = node.op
    for number, value in enumerate(op.operands):
        if is_buffer(value.type) and op.name != "gpu.dealloc":
            recorder.capture(node, recorder.operand(node, number, READ | WRITE).view)
    for result in (result for result in op.results if is_buffer(result.type)):
        if op.name == "gpu.alloc":
            recorder.storage(Kind.RECEIVED, result, node).why_fixed = Refusal(
                Reason.NOT_MODELED, node
            )
        else:
            recorder.unknown(result, node)


def complete_concurrency(model: Model) -> None:
    """Restate the accesses of such ops so that a walk in program order does them justice."""
    for team in model.teams:
        _blur_shared_accesses(model, team)
    for node, wait in model.ongoing:
        _last_until(model, node, model.node_of(wait))


def _shared_accesses(model: Model, node: Node) -> Iterator[tuple[Storage, list[Access]]]:
    """What the op does to the storage that it does not make itself."""
    for storage in model.storages:
        inside = between(storage.accesses, node.position, node.end)
        is_made_here = node.contains(storage.view.place) and storage.view.place is not node
        if inside and not is_made_here and storage.key is not Kind.WORLD:
            yield storage, inside


def _blur_shared_accesses(model: Model, team: Node) -> None:
    """Where threads meet, one may go on with what another has done, at any index.

    That is known to be harmless only for loads and stores, none of which is ever rewritten.
    """
    world = model.shared.get(Kind.WORLD)
    meetings = between(world.accesses, team.position, team.end) if world else []
    for storage, accesses in _shared_accesses(model, team):
        for access in (access for access in accesses if access.effect not in (USE, KILL)):
            is_plain = access.node.op.name in EFFECTS and not access.ends_life
            if meetings and is_plain:
                access.effect &= ~CERTAIN
                access.subset, access.is_exact = WHOLE, False
            elif meetings or access.ends_life:
                storage.capture = storage.capture or Refusal(Reason.ESCAPES, access.node)


def _last_until(model: Model, node: Node, wait: Node) -> None:
    """Have the op's accesses come again wherever its work may end. What it wrote must last too."""
    world = model.shared.get(Kind.WORLD)
    # It may end sooner, at a wait that is not known to be its own, and its buffers then change.
    earlier = (
        [access.node for access in between(world.accesses, node.end + 1, wait.position)]
        if world
        else []
    )
    for storage, accesses in list(_shared_accesses(model, node)):
        for access in accesses:
            access.effect &= ~CERTAIN  # Work that it waits for may still use the old contents.
        repeats = dict.fromkeys(
            (access.effect & WRITE | READ, access.subset if access.node is node else WHOLE)
            for access in accesses
            if storage.kind is not Kind.ALIAS
        )
        ends = dict.fromkeys([*earlier, wait])
        storage.add([Access(end, storage.view, *each, False) for end in ends for each in repeats])
