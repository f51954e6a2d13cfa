"""Goes through a function's copies, transposes and elementwise ops, and places what it can."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from pydps._analysis.model.function_model import Model, Transfer
from pydps._analysis.model.iterations import varies_in
from pydps._analysis.model.order import Node, enclosing_scopes
from pydps._analysis.model.reasons import Reason, Refusal
from pydps._analysis.model.storage import Access, between
from pydps._analysis.model.subsets import WHOLE, are_same, numbers_in
from pydps._analysis.model.summaries import Overlap
from pydps._analysis.ops.annotations import INTRODUCED, KEPT, STARTS_WRITE, annotation_on
from pydps._analysis.ops.effects import FREE, READ, USE, WRITE
from pydps._analysis.ops.marks import TILE_LOOP
from pydps._analysis.placement.legality import judge
from pydps._analysis.placement.merging import Placement, merge
from pydps._analysis.placement.motion import Motion
from pydps._analysis.placement.proposal import Context, Proposal, is_whole_temporary, proposals_for
from pydps._analysis.placement.tile_pairs import tiles_in_step
from pydps._analysis.queries.dead_writes import chance_of_being_read
from pydps._analysis.queries.lifetimes import estimated_bytes
from pydps._analysis.queries.overlap import Overlaps
from pydps._options import ALLOC_TO_ARG, COPY_REMOVAL, IN_PLACE, Options

FOLD_VIEWS = "fold-views"
# Reuse may keep a temporary alive for longer if that is at most this many times the size it saves.
_MAX_GROWTH = 3


@dataclass
class Plan:
    """The decisions for one function."""

    context: Context
    placements: list[Placement] = field(default_factory=list)
    # Ops that are left copying elements onto themselves, or to where nothing reads them.
    idle: list[Transfer] = field(default_factory=list)
    kept: list[tuple[Transfer, Refusal]] = field(default_factory=list)
    # The first op whose rewrite holds only if written arguments overlap nothing.
    assumption: Node | None = None

    @property
    def changes_anything(self) -> bool:
        return bool(self.placements or self.idle)

    def drop(self, copy: Transfer) -> None:
        self.idle.append(copy)
        self.context.transfers.pop(copy.node)
        copy.source.effect = copy.target.effect = USE


def decide(model: Model, options: Options) -> Plan:
    """Try to place each temporary. This merges the placements into `model`, one by one."""
    transfers = {copy.node: copy for copy in model.copies}
    overlaps = Overlaps(model, options.args_may_alias)
    plan = Plan(Context(model, options, overlaps, Motion(model), transfers))
    # From the end, so that the results' destinations are known when their producers come up. But
    # first of all, let each write update its destination in place, as its author meant.
    turns = sorted(model.copies, key=lambda copy: starts_write(copy) and _is_update(copy))
    for copy in reversed(turns):
        _remove_copy(plan, copy, _pattern_for(copy, options))
    early, late = _folds_by_turn(model) if options.fold_views else ([], [])
    for transfer in early:
        _fold(plan, transfer)
    # A loop's tiles wait for the next round, which shows whether all of its output can move.
    is_settled = not any(each.allocation.place.scope.repeats for each in plan.placements)
    if IN_PLACE in options.patterns:
        _reuse_all(plan, in_loops=is_settled)
    late = late if is_settled else []  # The chain that they wait for may go through such a loop.
    for transfer in late:
        _fold(plan, transfer)
    for transfer in (*early, *late):
        _fold_backward(plan, transfer)
    if plan.placements:
        plan.idle += [copy for copy, _ in plan.kept if _is_idle(copy)]
    if IN_PLACE in options.patterns or options.fold_views:
        plan.idle += filter(_is_idle, model.rearrangements)
    return plan


def starts_write(copy: Transfer) -> bool:
    """Whether bufferization made `copy`, to fill the fresh buffer of a write to a tensor."""
    return STARTS_WRITE in copy.node.op.attributes


def _is_update(copy: Transfer) -> bool:
    """Whether the source is made or written in the copy's scope, and not just a starting value."""
    source, scope = copy.source.storage, copy.node.scope
    later = between(source.accesses, copy.node.position, scope.terminator.end)
    return source.view.place.scope is scope or any(access.effect & WRITE for access in later)


def _pattern_for(copy: Transfer, options: Options) -> str | None:
    """The pattern that may remove `copy`. Those that pydps made go whatever is switched off."""
    is_ours = INTRODUCED in copy.node.op.attributes
    if is_ours and ALLOC_TO_ARG in options.patterns:
        return ALLOC_TO_ARG
    is_wanted = COPY_REMOVAL in options.patterns or starts_write(copy)
    return COPY_REMOVAL if is_ours or is_wanted else None


def _is_idle(transfer: Transfer) -> bool:
    source, target, axes = transfer
    return (
        target.effect != USE
        and source.storage is target.storage
        and (axes is None or source.index == target.index)
        and are_same(source.subset, target.subset)
    )


def _through_a_transpose(context: Context, copy: Transfer) -> Iterator[Proposal]:
    """Proposals for a temporary that the copy reaches through a `memref.transpose` of it."""
    for own, other in ((copy.target, copy.source), (copy.source, copy.target)):
        alias = own.storage
        if alias.permutation is None or own.view.uncast() is not alias.view:
            continue
        source, order = alias.sources[0], alias.permutation
        temporary = source.storage
        if is_whole_temporary(source) and source.view.uncast() is temporary.view:
            at_copy = between(temporary.accesses, copy.node.position, copy.node.position)
            if len(at_copy) == 1:
                axes = tuple(map(order.index, range(len(order))))
                yield Proposal.to_move(
                    context, at_copy[0], other, axes=axes, is_authors_choice=starts_write(copy)
                )


def _remove_copy(plan: Plan, copy: Transfer, pattern: str | None) -> None:
    if pattern is None:
        plan.kept.append((copy, Refusal(Reason.PATTERN_OFF)))
        return
    if _is_idle(copy):
        plan.drop(copy)
        return
    if annotation_on(copy.node.op.operands[1], KEPT) is not None:
        plan.kept.append((copy, Refusal(Reason.SCHEDULED)))
        return
    context, is_fresh = plan.context, starts_write(copy)
    is_one_buffer = copy.source.storage is copy.target.storage
    refusal = Refusal(Reason.SAME_BUFFER if is_one_buffer else Reason.NO_TEMPORARY)
    # Forward first: the source exists already, so nothing has to move.
    proposals = proposals_for(context, copy.target, copy.source, is_authors_choice=is_fresh)
    for proposal in chain(proposals, _through_a_transpose(context, copy)):
        attempt = _attempt(plan, proposal, pattern)
        if attempt is None:
            return
        refusal = attempt
    chance = chance_of_being_read(context.overlaps, copy.target) if is_fresh else Overlap.MAYBE
    if chance is Overlap.MAYBE:
        plan.kept.append((copy, refusal))
    else:
        plan.assumption = plan.assumption or (copy.node if chance else None)
        plan.drop(copy)  # At once, or it would stand in the way of the decisions to come.


def _folds_by_turn(model: Model) -> tuple[list[Transfer], list[Transfer]]:
    """The transposes and broadcasts to fold before in-place reuse, and those to fold after it.

    No op can work in place on a transposed view. So where that could save a buffer, the chain
    forms first, and then moves into the view as a whole.
    """
    reused = {access.storage for inputs, _ in model.elementwise for access in inputs}
    early, late = list[Transfer](), list[Transfer]()
    for transfer in model.rearrangements:
        source, target, _ = transfer
        if _is_made_for_a_loop(model, transfer):
            continue
        reads = (
            access.node for access in reversed(source.storage.accesses) if access.effect & READ
        )
        dies_here = is_whole_temporary(source) and next(reads, None) is transfer.node
        is_late = dies_here and source.index is not None and target.storage in reused
        (late if is_late else early).append(transfer)
    return early, late


def _is_made_for_a_loop(model: Model, transfer: Transfer) -> bool:
    """Whether a loop reads a transpose's result again and again, so that its order pays."""
    source, target, _ = transfer
    if source.index is None or source.index == target.index:
        return False
    for read in (access for access in target.storage.accesses if access.effect & READ):
        around = (scope for scope in enclosing_scopes(read.node) if not scope.contains(target.node))
        repeating = (scope.construct for scope in around if scope.repeats)
        loops = [n for n in repeating if not (n.node and TILE_LOOP in n.node.op.attributes)]
        moves = [any(varies_in(model, loop, n) for n in numbers_in(read.subset)) for loop in loops]
        # The tiles of one linalg op read no more than the whole op would.
        is_tile = any(moves) and read.node.op.name.startswith("linalg.")
        if not (all(moves) or is_tile):
            return True
    return False


def _fold(plan: Plan, transfer: Transfer) -> None:
    """Let the users of a transpose's or a broadcast's result read a view of its input."""
    source, target, axes = transfer
    if not is_whole_temporary(target):
        return
    if source.index == target.index:
        # Only unit axes move, so it is a copy through a reshape.
        axes, plan.context.transfers[transfer.node] = None, transfer
    if _attempt(plan, Proposal.to_move(plan.context, target, source, axes=axes), FOLD_VIEWS):
        plan.context.transfers.pop(transfer.node, None)


def _fold_backward(plan: Plan, transfer: Transfer) -> None:
    """Let the producer of a transpose's input write a transposed view of its result."""
    source, target, axes = transfer
    if axes and source.index is not None and source.effect != USE and is_whole_temporary(source):
        inverse = tuple(axes.index(n) if n in axes else None for n in range(len(source.view.shape)))
        proposal = Proposal.to_move(plan.context, source, target, axes=inverse)
        if _saves_memory(proposal):
            _attempt(plan, proposal, FOLD_VIEWS)


def _reuse_all(plan: Plan, *, in_loops: bool) -> None:
    model = plan.context.model
    with tiles_in_step(model) as tiles:
        writing = (each for each in model.elementwise if each.output.effect != USE)
        turns = sorted(chain(writing, model.in_step, tiles), key=lambda e: e.output.node.position)
        for inputs, output in reversed(turns):
            if in_loops or not output.node.scope.repeats:
                _reuse(plan, inputs, output)


def _reuse(plan: Plan, inputs: list[Access], output: Access) -> None:
    """Let an elementwise op overwrite one of its inputs."""
    if any(access.storage is output.storage for access in inputs):
        return
    element = output.view.value.type.element_type
    for access in inputs:
        if access.view.value.type.element_type == element:
            for proposal in proposals_for(plan.context, output, access):
                if _saves_memory(proposal) and _attempt(plan, proposal, IN_PLACE) is None:
                    return


def _saves_memory(proposal: Proposal) -> bool:
    """Whether the placement pays. It does not if a much larger home must live longer for it."""
    home, accesses = proposal.home, proposal.accesses
    if proposal.other.subset == WHOLE or not home.is_local:
        return True
    is_live_anyway = home.accesses[0].node.position <= accesses[0].node.position and _last_use(
        home.accesses
    ) >= _last_use(accesses)
    growth = estimated_bytes(home.view) / max(estimated_bytes(proposal.temporary.view), 1)
    return is_live_anyway or growth <= _MAX_GROWTH


def _last_use(accesses: list[Access]) -> float:
    """The position of the last access but for frees, which will move up to it."""
    uses = (access for access in reversed(accesses) if not access.effect & FREE)
    return next(uses, accesses[0]).node.position


def _attempt(plan: Plan, proposal: Proposal, pattern: str) -> Refusal | None:
    """Add the placement to the plan, or say why not."""
    legal = judge(proposal)
    if isinstance(legal, Refusal):
        return legal
    if plan.assumption is None and legal.assumes_no_overlap:
        plan.assumption = legal.own.node
    plan.placements.append(merge(legal, pattern))
    return None
