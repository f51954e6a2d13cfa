"""May a temporary be placed inside a view of other storage? One named function per condition."""

from __future__ import annotations

from collections.abc import Callable

from pydps._analysis.functions import Overlap
from pydps._analysis.initializers import movable_initializer
from pydps._analysis.model import (
    READ,
    WRITE,
    Access,
    Kind,
    Model,
    Storage,
)
from pydps._analysis.order import Node
from pydps._analysis.proposal import Proposal
from pydps._analysis.reasons import Reason, Refusal
from pydps._analysis.regions import WHOLE, are_same
from pydps._analysis.routes import Route, retyping, route_between
from pydps._analysis.speculation import always_fits, runs_whenever
from pydps._mlir.layouts import memory_space_of
from pydps._mlir.ops import shape_of

_MAX_INITIALIZERS = 4


def temporary_can_move(proposal: Proposal) -> Refusal | None:
    return proposal.temporary.pin


def types_are_supported(proposal: Proposal) -> Refusal | None:
    layout = proposal.temporary.view.layout
    is_usual = layout and layout.plain
    own, other = proposal.own.view, proposal.other.view
    is_empty = layout is not None and 0 in layout.shape
    if (
        is_usual
        and own.layout
        and other.layout
        and not (is_empty and len({layout, own.layout, other.layout}) > 1)
    ):
        return None
    return Refusal(Reason.UNSUPPORTED_TYPE)


def memory_spaces_agree(proposal: Proposal) -> Refusal | None:
    own, other = proposal.own.view.value.type, proposal.other.view.value.type
    return None if memory_space_of(own) == memory_space_of(other) else Refusal(Reason.MEMORY_SPACE)


def home_takes_the_writes(proposal: Proposal) -> Refusal | None:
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
    """The write is a copy from the very elements of the home that it would land on."""
    if proposal.axes is not None:
        return write is proposal.own
    copy = proposal.setting.transfers.get(write.node)
    return (
        copy is not None
        and copy.source.storage is proposal.home
        and are_same(copy.source.region, proposal.locate(write.region))
    )


def elements_are_distinct(proposal: Proposal) -> Refusal | None:
    """A view may repeat elements, as a broadcast does. Then one write changes several."""
    home, layout = proposal.home, proposal.other.view.layout
    repeats = proposal.setting.model.repeats(home)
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


def home_fits_on_every_path(proposal: Proposal) -> Refusal | None:
    model, node = proposal.setting.model, proposal.own.node
    is_straight = proposal.birth.scope is node.scope
    if is_straight and not model.stop_between(proposal.birth.position, node.position):
        return None
    if always_fits(proposal.own, proposal.other, proposal.axes, model.symbols):
        return None
    for access in proposal.accesses:
        if access.effect & (READ | WRITE) and not runs_whenever(model, node, access.node):
            return Refusal(Reason.CONDITIONAL, access.node)
    # To make a view or a cast that does not fit is undefined, even if nothing uses it.
    own, other, birth = proposal.own.view, proposal.other.view, proposal.birth
    is_cast = shape_of(own.value.type) != shape_of(other.value.type)
    is_made_early = is_cast or not other.is_defined_before(birth)
    if is_made_early and not runs_whenever(model, node, birth):
        return Refusal(Reason.CONDITIONAL, birth)
    return None


def ownership_can_pass(proposal: Proposal) -> Refusal | None:
    """If the temporary is given away, its home must be an allocation that we may give instead."""
    home, temporary = proposal.home, proposal.temporary
    if not temporary.hand_overs:
        return None
    node = temporary.hand_overs[0].node
    is_free_to_give = (
        home.kind in (Kind.HEAP, Kind.RECEIVED)
        and not (home.pin or home.hand_overs)
        and proposal.other.region == WHOLE
        and proposal.axes is None
        and home.view.layout == temporary.view.layout
    )
    if node.op.name == "func.return":
        return None if is_free_to_give else Refusal(Reason.RETURNED, node)
    is_in_step = home.view.place.scope is node.scope
    return None if is_free_to_give and is_in_step else Refusal(Reason.CARRIED, node)


def values_never_clash(proposal: Proposal) -> Refusal | None:
    refusal = first = proposal.conflict(Overlap.MAYBE)
    while refusal and refusal.reason is Reason.OVERWRITTEN and refusal.blocker:
        initializer = movable_initializer(proposal, refusal.blocker)
        if initializer is None or len(proposal.initializers) == _MAX_INITIALIZERS:
            break
        proposal.initializers.append(initializer)
        refusal = proposal.conflict(Overlap.MAYBE)
    return refusal and first


def users_take_the_layout(proposal: Proposal) -> Refusal | None:
    route, temporary = proposal.route, proposal.temporary
    if route.layout is None:
        return Refusal(Reason.LAYOUT, proposal.own.view.place)
    if temporary.needs_identity and not route.layout.plain:
        return Refusal(Reason.LAYOUT, temporary.needs_identity)
    changes = retyping(temporary.view, route.layout)
    if isinstance(changes, Refusal):
        return changes
    proposal.retyped = changes
    return None


def layouts_are_allowed(proposal: Proposal) -> Refusal | None:
    layouts = [proposal.route.layout, *(step.layout for step in proposal.route.steps)]
    is_limited = proposal.setting.options.identity_layouts and not proposal.is_authors_choice
    if is_limited and not all(n and n.plain for n in layouts):
        return Refusal(Reason.IDENTITY_LAYOUTS)
    return None


def relies_on_alignment(model: Model, storage: Storage) -> bool:
    """On more than any buffer of its elements has."""
    if not storage.needs_alignment:
        return False
    element = storage.view.value.type.element_type
    return storage.alignment > model.function.data_layout.given_alignment(element)


def alignment_is_kept(proposal: Proposal) -> Refusal | None:
    temporary, home, layout = proposal.temporary, proposal.home, proposal.route.layout
    if not relies_on_alignment(proposal.setting.model, temporary):
        return None
    function = proposal.setting.model.function
    is_recorded = home.key in function.out_params and not function.is_called
    is_proved = home.is_temporary and home.given_alignment >= temporary.alignment
    if layout and layout.plain and (is_proved or is_recorded):
        return None
    return Refusal(Reason.ALIGNMENT, temporary.needs_alignment)


def home_is_available(proposal: Proposal) -> Refusal | None:
    blocker = proposal.setting.motion.obstacle(proposal.route.base, proposal.birth)
    return Refusal(Reason.NOT_AVAILABLE, blocker) if blocker else None


Condition = Callable[[Proposal], Refusal | None]


ON_THE_BUFFERS: list[Condition] = [
    temporary_can_move,
    types_are_supported,
    memory_spaces_agree,
    home_takes_the_writes,
    elements_are_distinct,
    home_fits_on_every_path,
    ownership_can_pass,
    values_never_clash,
]


ON_THE_ROUTE: list[Condition] = [
    users_take_the_layout,
    layouts_are_allowed,
    alignment_is_kept,
    home_is_available,
]


def refusal_of(proposal: Proposal) -> Refusal | None:
    if any(root is proposal.temporary for root, _ in proposal.home.backing()):
        return Refusal(Reason.SAME_BUFFER)
    for condition in ON_THE_BUFFERS:
        if refusal := condition(proposal):
            return refusal
    proposal.route = _route(proposal)
    for condition in ON_THE_ROUTE:
        if refusal := condition(proposal):
            return refusal
    return None


def _route(proposal: Proposal) -> Route:
    own, other, symbols = proposal.own.view, proposal.other.view, proposal.setting.model.symbols
    temporary = proposal.temporary.view
    if proposal.axes is None:
        return route_between(own, other, temporary, symbols)
    assert temporary.layout is not None
    sizes = list(other.shape)
    for size, axis in zip(own.shape, proposal.axes, strict=True):
        if axis is not None:
            sizes[axis] = size  # The temporary's sizes are sure to be known at its allocation.
    route = Route(other, sizes, symbols)
    route.rearrange(proposal.axes, own)
    route.reshape(temporary.layout.shape, temporary.shape)
    route.prefer_identity()
    return route
