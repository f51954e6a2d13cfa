"""May a temporary be placed inside a view of other storage? One named function per condition."""

from collections.abc import Callable

from pydps._analysis.model.order import Node
from pydps._analysis.model.reasons import Reason, Refusal
from pydps._analysis.model.storage import Access, Kind
from pydps._analysis.model.subsets import WHOLE, are_same, covers
from pydps._analysis.ops.annotations import NEW_OUT_PARAM
from pydps._analysis.ops.effects import READ, USE, WRITE
from pydps._analysis.placement.initializers import with_initializers_first
from pydps._analysis.placement.proposal import Proposal
from pydps._analysis.queries.dependence import hoisting_obstacle
from pydps._analysis.queries.guards import always_fits, runs_whenever
from pydps._mlir.layouts import memory_space_of
from pydps._mlir.ops import shape_of

Condition = Callable[[Proposal], Refusal | None]
# Each is tried in the order of this file.
ON_THE_BUFFERS: list[Condition] = []
ON_THE_OUTCOME: list[Condition] = []


def on_the_buffers(condition: Condition) -> Condition:
    """Adds a condition on the two buffers as they are. Most are of this kind."""
    ON_THE_BUFFERS.append(condition)
    return condition


def on_the_outcome(condition: Condition) -> Condition:
    """Adds one that uses the costly `conflict`, `path` or `retyping` of a proposal."""
    ON_THE_OUTCOME.append(condition)
    return condition


@on_the_buffers
def temporary_can_move(proposal: Proposal) -> Refusal | None:
    """Nobody keeps the temporary's address, and no join or callee frees it."""
    return proposal.temporary.why_fixed


@on_the_buffers
def types_are_supported(proposal: Proposal) -> Refusal | None:
    """Both are ranked and strided. An empty one must need no view, as MLIR would refuse that."""
    layout = proposal.temporary.view.layout
    layouts = {layout, proposal.own.view.layout, proposal.other.view.layout}
    if (
        layout
        and layout.plain
        and None not in layouts
        and (0 not in layout.shape or len(layouts) == 1)
    ):
        return None
    return Refusal(Reason.UNSUPPORTED_TYPE)


@on_the_buffers
def memory_spaces_agree(proposal: Proposal) -> Refusal | None:
    own, other = proposal.own.view.value.type, proposal.other.view.value.type
    return None if memory_space_of(own) == memory_space_of(other) else Refusal(Reason.MEMORY_SPACE)


@on_the_buffers
def home_takes_the_writes(proposal: Proposal) -> Refusal | None:
    """A constant, a read-only argument or a buffer behind a tensor gets no new write."""
    lineage = proposal.home.lineage()
    is_frozen = any(s.capture and s.capture.reason is Reason.BEHIND_TENSOR for s in lineage)
    if not is_frozen and all(storage.is_writable for storage in lineage):
        return None
    write = _first_new_write(proposal)
    return (
        Refusal(Reason.BEHIND_TENSOR if is_frozen else Reason.READ_ONLY, write) if write else None
    )


def _first_new_write(proposal: Proposal) -> Node | None:
    writes = (access for access in proposal.accesses if access.effect & WRITE)
    return next((write.node for write in writes if not _only_restores(proposal, write)), None)


def _only_restores(proposal: Proposal, write: Access) -> bool:
    """Whether `write` is a copy from the very elements of the home that it would land on."""
    if proposal.axes is not None:
        return write is proposal.own
    copy = proposal.context.transfers.get(write.node)
    return (
        copy is not None
        and copy.source.storage is proposal.home
        and are_same(copy.source.subset, proposal.locate(write.subset))
    )


@on_the_buffers
def elements_are_distinct(proposal: Proposal) -> Refusal | None:
    """No new write goes to a view that repeats elements, where one write changes several."""
    home, layout = proposal.home, proposal.other.view.layout
    repeats = proposal.context.model.repeats(home)
    if repeats and (
        write := next((a for a in home.accesses if _is_other_write(proposal, a)), None)
    ):
        return Refusal(Reason.OVERWRITTEN, write.node)
    may_repeat = proposal.repeats_elements or (layout is not None and layout.overlaps_itself)
    if not (layout and layout.is_dense):
        # Of a view whose strides only the run tells, the program's own write is taken as proof.
        is_unproved = not proposal.other.effect & WRITE
        may_repeat |= repeats or (is_unproved and any(s.may_repeat for s in home.lineage()))
    new_write = _first_new_write(proposal) if may_repeat else None
    return Refusal(Reason.READ_ONLY, new_write) if new_write else None


def _is_other_write(proposal: Proposal, access: Access) -> bool:
    return bool(access.effect & WRITE) and access is not proposal.other


@on_the_buffers
def home_fits_on_every_path(proposal: Proposal) -> Refusal | None:
    """The sizes agree wherever the temporary is used. A copy proves that only where it runs."""
    model, node = proposal.context.model, _proof_of_fit(proposal)
    is_straight = proposal.birth.scope is node.scope
    if is_straight and not model.stop_between(proposal.birth.position, node.position):
        return None
    if always_fits(proposal.own, proposal.other, proposal.axes, model.symbols):
        return None
    users = [access.node for access in proposal.accesses if access.effect & (READ | WRITE)]
    for user in (*users, *_size_readers(proposal)):
        if not runs_whenever(model, node, user):
            return Refusal(Reason.CONDITIONAL, user)
    # To make a view or a cast that does not fit is undefined, even if nothing uses it.
    own, other, birth = proposal.own.view, proposal.other.view, proposal.birth
    is_cast = shape_of(own.value.type) != shape_of(other.value.type)
    is_made_early = is_cast or not other.is_defined_before(birth)
    if is_made_early and not runs_whenever(model, node, birth):
        return Refusal(Reason.CONDITIONAL, birth)
    return None


def _size_readers(proposal: Proposal) -> list[Node]:
    """The ops that touch no element of the temporary, but may ask for a dynamic size of it."""
    temporary = proposal.own.storage
    if all(isinstance(size, int) for size in temporary.view.shape):
        return []
    uses = (access.node for access in temporary.accesses if access.effect == USE)
    return [*uses, *(query.node for query in temporary.queries)]


def _proof_of_fit(proposal: Proposal) -> Node:
    """The op that gave the idea, or loops around it that write all of a view of the same shape."""
    own, other = proposal.own, proposal.other
    kills = proposal.home.kills if own.effect == USE and own.view.shape == other.view.shape else ()
    whole = (
        kill.node
        for kill in kills
        if kill.node.contains(own.node) and covers(kill.subset, other.subset)
    )
    return min(whole, key=lambda node: node.position, default=own.node)


@on_the_buffers
def ownership_can_pass(proposal: Proposal) -> Refusal | None:
    """If the temporary is given away, its home must be an allocation that we may give instead."""
    home, temporary = proposal.home, proposal.temporary
    if not temporary.hand_overs:
        return None
    node = temporary.hand_overs[0].node
    is_free_to_give = (
        home.kind in (Kind.HEAP, Kind.RECEIVED)
        and not (home.why_fixed or home.hand_overs)
        and proposal.other.subset == WHOLE
        and proposal.axes is None
        and home.view.layout == temporary.view.layout
    )
    if node.op.name == "func.return":
        return None if is_free_to_give else Refusal(Reason.RETURNED, node)
    is_in_step = home.view.place.scope is node.scope
    return None if is_free_to_give and is_in_step else Refusal(Reason.CARRIED, node)


@on_the_outcome
def values_never_clash(proposal: Proposal) -> Refusal | None:
    """The temporary and its home never hold different live values. See `interference.py`."""
    return proposal.conflict


@on_the_outcome
def users_take_the_layout(proposal: Proposal) -> Refusal | None:
    """Every user of the temporary can take the strides and the offset that it would get."""
    layout, needs_identity = proposal.path.layout, proposal.temporary.needs_identity
    blocker = (needs_identity if layout and not layout.plain else None) or proposal.retyping.blocker
    return Refusal(Reason.LAYOUT, blocker) if blocker else None


@on_the_outcome
def layouts_are_allowed(proposal: Proposal) -> Refusal | None:
    """With `--identity-layouts`, no op gets a strided buffer in place of a plain one."""
    layouts = [proposal.path.layout, *(step.layout for step in proposal.path.steps)]
    is_limited = proposal.context.options.identity_layouts and not proposal.is_authors_choice
    if is_limited and not all(n and n.plain for n in layouts):
        return Refusal(Reason.IDENTITY_LAYOUTS)
    return None


@on_the_outcome
def alignment_is_kept(proposal: Proposal) -> Refusal | None:
    """An alignment that an op relies on is proved of the home, or can be asked of callers."""
    temporary, home, layout = proposal.temporary, proposal.home, proposal.path.layout
    model = proposal.context.model
    if not model.relies_on_alignment(temporary):
        return None
    # The convention asks it of callers only for a copy or a linalg op, among ops that it knows.
    may_ask = not (model.hides_ops_from_signatures or proposal.own.effect == USE)
    is_recorded = may_ask and model.is_tagged(home, NEW_OUT_PARAM) and not model.function.is_called
    is_proved = home.is_temporary and home.given_alignment >= temporary.alignment
    if layout and layout.plain and (is_proved or is_recorded):
        return None
    return Refusal(Reason.ALIGNMENT, temporary.needs_alignment)


@on_the_outcome
def home_is_available(proposal: Proposal) -> Refusal | None:
    """The home exists at the temporary's birth, or the ops that make it can move up there."""
    blocker = hoisting_obstacle(proposal.context.model, proposal.path.base, proposal.birth)
    return Refusal(Reason.NOT_AVAILABLE, blocker) if blocker else None


def judge(proposal: Proposal) -> Proposal | Refusal:
    """The proposal in a legal form, or the first condition that it fails."""
    if proposal.temporary in proposal.home.roots():
        return Refusal(Reason.SAME_BUFFER)
    if refusal := _first_refusal(ON_THE_BUFFERS, proposal):
        return refusal
    amended = with_initializers_first(proposal)
    return _first_refusal(ON_THE_OUTCOME, amended) or amended


def _first_refusal(conditions: list[Condition], proposal: Proposal) -> Refusal | None:
    for condition in conditions:
        if refusal := condition(proposal):
            return refusal
    return None
