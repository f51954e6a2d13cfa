"""Carries out a legal proposal in the model, so that later proposals see its outcome."""

from dataclasses import dataclass

from pydps._analysis.model.order import Node
from pydps._analysis.model.storage import Access, Input, Kind, Storage, View, between, node_position
from pydps._analysis.model.subsets import WHOLE
from pydps._analysis.model.symbolic import Symbols
from pydps._analysis.ops.effects import USE
from pydps._analysis.placement.proposal import Proposal
from pydps._analysis.placement.view_paths import Step, ViewOp


@dataclass
class Placement:
    """An allocation that is now a view of its home, reached by `steps` that are yet to be built."""

    allocation: View
    steps: list[tuple[View, Step]]
    frees: list[Node]
    pattern: str
    # The op that gave the idea, if the placement leaves it with nothing to do.
    transfer: Node | None
    # Local buffers that now live longer, or are freed differently.
    hosts: list[Storage]
    # An out-param, by number, and the alignment that its callers must now provide.
    required_alignment: tuple[int, int] | None = None


def merge(proposal: Proposal, pattern: str) -> Placement:
    temporary, home, context = proposal.temporary, proposal.home, proposal.context
    _raise_initializers(proposal)
    ends = context.transfers.get(proposal.own.node, ())[:2]
    is_silent = proposal.axes is not None or any(proposal.own is end for end in ends)
    frees = [access.node for access in temporary.frees]
    hosts = [root for root in home.roots() if root.is_local and not root.why_fixed]
    transfer = proposal.own.node if is_silent else None
    placement = Placement(temporary.view, _attach(proposal), frees, pattern, transfer, hosts)
    alignment = temporary.alignment if context.model.relies_on_alignment(temporary) else 1
    if alignment > 1 and isinstance(home.key, int):
        placement.required_alignment = (home.key, alignment)
    for access in temporary.frees:
        access.effect = USE
    if is_silent:
        # What it writes is there already. If the temporary is its source, so much stays true.
        context.transfers.pop(proposal.own.node, None)
        proposal.own.effect = proposal.other.effect = USE
    for root in home.roots():
        root.needs_identity = root.needs_identity or temporary.needs_identity
        root.rely_on_alignment(temporary.needs_alignment, alignment)
    home.be_born_by(proposal.birth)
    if proposal.axes is None:
        _join(proposal)
    else:
        temporary.kind, temporary.birth = Kind.ALIAS, None
        temporary.may_repeat = temporary.repeats = proposal.repeats_elements
        temporary.sources, temporary.frees = [proposal.other], []
        home.aliases.append(temporary)
        temporary.mirror(temporary.accesses)
    return placement


def _raise_initializers(proposal: Proposal) -> None:
    context = proposal.context
    for old, accesses, scalars, _ in sorted(proposal.initializers, key=node_position):
        copy = context.transfers.pop(old, None)
        new = context.motion.raise_op(accesses, scalars, proposal.birth)
        if copy:
            context.transfers[new] = copy


def _attach(proposal: Proposal) -> list[tuple[View, Step]]:
    """Hang the temporary's views below the home, with new types and in a valid order."""
    motion, path, allocation = proposal.context.motion, proposal.path, proposal.temporary.view
    if not path.base.is_defined_before(allocation.place):
        motion.sink(proposal.temporary, proposal.birth)
        motion.hoist(path.base, proposal.birth)
    parent, steps = path.base, []
    for step in path.steps:
        view = View(None, parent.storage, WHOLE, step.sizes, step.layout, allocation.place, parent)
        view.infer, view.inputs = step.infer, _step_inputs(step, motion.model.symbols)
        view.is_same = step.op is ViewOp.CAST
        view.is_reshape = proposal.axes is None
        parent.children.append(view)
        motion.put(view, allocation.place)
        steps.append((view, step))
        parent = view
    parent.children.append(allocation)
    allocation.parent, allocation.inputs, allocation.infer = parent, (), lambda layout: layout
    allocation.is_reshape = allocation.is_same = True
    for view, layout in proposal.retyping.changes:
        view.layout = layout
        motion.views[view] = None
    return steps


def _step_inputs(step: Step, symbols: Symbols) -> list[Input]:
    if step.op not in (ViewOp.EXPAND, ViewOp.REINTERPRET, ViewOp.REPEAT):
        return []
    sizes = [size for size, n in zip(step.sizes, step.layout.shape, strict=True) if n is None]
    if step.op is ViewOp.REINTERPRET:
        open_strides = [axis for axis, stride in enumerate(step.layout.strides) if stride is None]
        sizes += [symbols.product(step.sizes[axis + 1 :]) for axis in open_strides]
    return [Input(number, size, None) for number, size in enumerate(sizes, start=1)]


def _join(proposal: Proposal) -> None:
    temporary, home = proposal.temporary, proposal.home
    if proposal.other.subset != WHOLE or proposal.own.view.shape != proposal.other.view.shape:
        located = [proposal.locate(access.subset) for access in temporary.accesses]
        for access, subset in zip(temporary.accesses, located, strict=True):
            access.subset = subset
    kills = _lasting_kills(temporary, home) + _lasting_kills(home, temporary)
    if home.kind is Kind.ALIAS:
        home.mirror(temporary.accesses)
    home.kills = kills
    home.add(temporary.accesses)
    home.hand_overs += temporary.hand_overs
    home.aliases += temporary.aliases
    if len(temporary.queries) > len(home.queries):
        home.queries, temporary.queries = temporary.queries, home.queries
    home.queries += temporary.queries
    temporary.home, temporary.accesses = home, []


def _lasting_kills(storage: Storage, other: Storage) -> list[Access]:
    """The kills of `storage` that still hold: a loop that touches `other` may now read it."""
    lasting = []
    for kill in storage.kills:
        if between(other.accesses, kill.node.position, kill.node.end):
            kill.effect = USE
        else:
            lasting.append(kill)
    return lasting
