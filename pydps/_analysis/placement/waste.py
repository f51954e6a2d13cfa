"""Finds traffic that needs no placement to go: unread writes, copies of a fill, and relays."""

from bisect import bisect_left
from dataclasses import dataclass, field

from mlir import ir

from pydps._analysis.model.function_model import Fill, Model, Transfer
from pydps._analysis.model.order import Node, lifted
from pydps._analysis.model.reasons import Reason
from pydps._analysis.model.storage import Access, Kind, Storage, node_position
from pydps._analysis.model.subsets import covers
from pydps._analysis.model.summaries import Overlap
from pydps._analysis.ops.annotations import GETS_BUFFERS, needs_free
from pydps._analysis.ops.effects import FREE, KILL, READ, WRITE, only_computes
from pydps._analysis.ops.structured import can_drop_output
from pydps._analysis.placement.decide import Plan, starts_write
from pydps._analysis.placement.proposal import is_whole_temporary
from pydps._analysis.queries.dead_writes import chance_of_being_read
from pydps._analysis.queries.dependence import chance_of_dependence
from pydps._mlir.layouts import memory_space_of
from pydps._mlir.ops import body, defining_op, is_used, nested_ops, terminator_of
from pydps._options import COPY_REMOVAL


@dataclass
class Waste:
    unread_temporaries: list[Storage] = field(default_factory=list)
    unread_copies: list[Transfer] = field(default_factory=list)
    # Copies of what a fill has written, each of which can be a fill itself.
    refills: list[tuple[Transfer, Fill]] = field(default_factory=list)
    # Copies of a constant whose elements are all the same.
    splats: list[Transfer] = field(default_factory=list)
    # Two copies by way of a temporary that nothing else uses. The second can skip it.
    relays: list[tuple[Transfer, Transfer]] = field(default_factory=list)
    # Outputs that a `linalg.generic` can do without.
    unread_outputs: list[Access] = field(default_factory=list)
    # The first copy that can go only if written arguments overlap nothing.
    assumption: Node | None = None

    def __bool__(self) -> bool:
        return bool(
            self.unread_temporaries or self.gone_copies or self.relays or self.unread_outputs
        )

    @property
    def gone_copies(self) -> list[Transfer]:
        return [*self.unread_copies, *(copy for copy, _ in self.refills), *self.splats]


def find_waste(plan: Plan) -> Waste:
    """Find the waste in a function whose plan changes nothing."""
    context, waste = plan.context, Waste()
    is_wanted = COPY_REMOVAL in context.options.patterns
    if is_wanted:
        waste.unread_temporaries = [s for s in context.model.temporaries() if _is_unread(plan, s)]
    unread = set(waste.unread_temporaries)
    writes: dict[Storage, list[Access]] = {}
    for copy, refusal in plan.kept:
        source = copy.source.storage
        if copy.target.storage in unread or not (is_wanted or starts_write(copy)):
            continue
        if source not in writes:
            writes[source] = [access for access in source.accesses if access.effect & WRITE]
        is_undefined = source.is_temporary and not (source.why_fixed or writes[source])
        risk = (
            Overlap.NEVER if is_undefined else chance_of_being_read(context.overlaps, copy.target)
        )
        can_fill = refusal.reason is not Reason.UNSUPPORTED_TYPE and _stays_in_its_space(copy)
        if risk is not Overlap.MAYBE:
            waste.unread_copies.append(copy)
        elif can_fill and _copies_a_splat(copy):
            waste.splats.append(copy)
        elif can_fill and (fill := _fill_behind(context.model, copy, writes[source])):
            start = fill.target.node
            end = lifted(copy.node, start.scope.depth).end
            risk = context.overlaps.touched(source, WRITE, start.position, end)
            waste.refills += [] if risk is Overlap.MAYBE else [(copy, fill)]
        if risk is Overlap.ASSUMED_NOT:
            waste.assumption = waste.assumption or copy.node
    if is_wanted and not waste:
        _find_relays(plan, waste)
    if is_wanted and not waste:
        outputs = (_unread_output(plan, storage) for storage in context.model.temporaries())
        waste.unread_outputs = list({each.node: each for each in outputs if each}.values())
    return waste


def _stays_in_its_space(copy: Transfer) -> bool:
    """Perhaps only a copy can write to the other memory space."""
    return len({memory_space_of(each.view.value.type) for each in copy[:2]}) == 1


def _copies_a_splat(copy: Transfer) -> bool:
    source = copy.source.storage
    if (
        not isinstance(source.key, ir.Operation)
        or source.is_writable
        or not copy.target.view.layout
    ):
        return False
    value, element = (
        source.key.attributes.get("initial_value"),
        copy.target.view.value.type.element_type,
    )
    has_constants = isinstance(element, ir.FloatType | ir.IndexType) or (
        isinstance(element, ir.IntegerType) and element.is_signless
    )
    return has_constants and isinstance(value, ir.DenseElementsAttr) and bool(value.is_splat)


def _find_relays(plan: Plan, waste: Waste) -> None:
    transfers, taken = plan.context.transfers, set[Node]()
    for first, _ in reversed(plan.kept):
        middle, origin = first.target.storage, first.source.storage
        if not is_whole_temporary(first.target) or middle.why_fixed or origin.hand_overs:
            continue
        written, *reads = (access for access in middle.accesses if access.effect != FREE)
        seconds = [
            copy for read in reads if (copy := transfers.get(read.node)) and copy.source is read
        ]
        nodes = {first.node, *(second.node for second in seconds)}
        if written is not first.target or len(seconds) < len(reads) or nodes & taken:
            continue
        risk = max(
            (_risk_of_skipping(plan, first, each) for each in seconds), default=Overlap.MAYBE
        )
        if risk is not Overlap.MAYBE:
            taken |= nodes
            waste.relays += [(first, second) for second in seconds]
            waste.assumption = waste.assumption or (first.node if risk else None)


def _risk_of_skipping(plan: Plan, first: Transfer, second: Transfer) -> Overlap:
    """Whether `second` might read something else, or overlap itself, at the source of `first`."""
    origin, relayed = first.source.view, second.source.view
    is_same = origin.layout and relayed.layout and origin.layout.shape == relayed.layout.shape
    if not is_same or relayed.uncast() is not first.target.view.uncast():
        return Overlap.MAYBE
    return chance_of_dependence(plan.context.overlaps, [first.source], [], second.node)


def _unread_output(plan: Plan, storage: Storage) -> Access | None:
    """An access by which a generic computes into `storage`, if nothing else reads that."""
    if storage.why_fixed or storage.aliases or storage.hand_overs:
        return None
    outputs = []
    for access in reversed(storage.accesses):
        if access.effect & WRITE and access.operand and can_drop_output(*access.operand):
            outputs.append(access)
        elif not (access.effect in (FREE, KILL) or _only_writes(plan, access)):
            return None
    return outputs[0] if outputs else None


def _is_unread(plan: Plan, storage: Storage) -> bool:
    """Whether nothing reads `storage`, and the ops that write it do nothing else."""
    if storage.why_fixed or not all(map(_is_an_unused_view, storage.aliases)):
        return False
    is_tensor = plan.context.model.function.has(GETS_BUFFERS) and needs_free(storage.view.value)
    return all(
        access.effect in (FREE, KILL)
        or _only_writes(plan, access)
        or (is_tensor and _only_computes_into(access.node.op, storage, plan.context.model))
        for access in reversed(storage.accesses)  # The last is the likeliest to be a read.
    )


def _is_an_unused_view(alias: Storage) -> bool:
    op = defining_op(alias.view.value)
    return op is not None and op.name == "memref.view" and not is_used(op.result)


def _only_writes(plan: Plan, access: Access) -> bool:
    node = access.node
    makes_view = any(v.place is node and v.inputs is not None for v in access.view.children)
    is_traffic = node in plan.context.transfers or node.op.name in ("linalg.fill", "memref.store")
    return not access.effect & READ and (makes_view or is_traffic)


def _only_computes_into(op: ir.Operation, storage: Storage, model: Model) -> bool:
    """Whether `op` was a tensor op with no effect but its result, which lies in `storage`."""
    if not (op.name.startswith("linalg.") and len(op.regions)) or len(op.results):
        return False
    return (
        len(terminator_of(body(op)).operands) == 1
        and model.views[op.operands[-1]].storage.root() is storage
        and all(map(only_computes, nested_ops(op)[1:]))
    )


def _fill_behind(model: Model, copy: Transfer, writes: list[Access]) -> Fill | None:
    """The fill that, of all `writes` to its source, last wrote all that `copy` reads."""
    source, node = copy.source, copy.node
    following = bisect_left(writes, node.position, key=node_position)
    fill = model.fills.get(writes[following - 1].node.address) if following else None
    if fill is None or fill.target is not writes[following - 1] or not copy.target.view.layout:
        return None
    filled = fill.target.node
    holder = lifted(node, filled.scope.depth)
    if holder.scope is not filled.scope or not covers(fill.target.subset, source.subset):
        return None
    # In a loop, a write after the copy comes before its next run.
    if following < len(writes) and writes[following].node.position <= holder.end:
        return None
    return None if source.storage.kind is Kind.ALIAS else fill
