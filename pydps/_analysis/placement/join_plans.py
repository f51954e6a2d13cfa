"""Decides what to do about buffers that meet at a join of control flow.

An allocation that is yielded or passed to a block has no one place where it dies, so it can be
neither moved nor freed. There are three ways out, and each leaves ordinary temporaries:

  - *Sharing*: every edge copies into one buffer, which is allocated outside the construct. If the
    sizes vary within a bound, the join carries those instead, and uses a corner of that buffer.
  - *Hoisting* allocates before the branches instead of in them.
  - An *owning* join is handed a new buffer by every edge, and frees it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from pydps._analysis.model.function_model import BufferJoin, Model
from pydps._analysis.model.order import Node, dominates, enclosing_scopes, may_follow
from pydps._analysis.model.reasons import Reason
from pydps._analysis.model.storage import Access, Input, Kind, Storage, View
from pydps._analysis.model.subsets import WHOLE
from pydps._analysis.model.summaries import Overlap
from pydps._analysis.model.symbolic import at_most, leaves_of
from pydps._analysis.ops.annotations import GETS_BUFFERS, REFERENCE, annotation_on, needs_free
from pydps._analysis.ops.effects import FREE, READ, WRITE
from pydps._analysis.placement.join_bounds import Bound, bounds_of
from pydps._analysis.placement.motion import Motion
from pydps._analysis.placement.proposal import is_whole_temporary
from pydps._analysis.queries.dependence import operand_obstacle
from pydps._analysis.queries.overlap import Overlaps
from pydps._graphs import post_order
from pydps._mlir.layouts import memory_space_of
from pydps._mlir.ops import is_buffer
from pydps._options import Options


@dataclass
class JoinPlan:
    """What to do about the joins of one function. It is false if it changes nothing."""

    motion: Motion
    # Joins that can only be one view, or that nothing uses.
    trivial: list[tuple[BufferJoin, View | None]] = field(default_factory=list)
    shared: list[BufferJoin] = field(default_factory=list)
    # For those among them whose sizes vary, the shape that holds whatever they are given.
    bounds: dict[BufferJoin, Bound] = field(default_factory=dict)
    owners: list[BufferJoin] = field(default_factory=list)
    # Frees that go through a join, and the buffers that get frees of their own instead.
    frees: list[Node] = field(default_factory=list)
    orphans: list[Storage] = field(default_factory=list)
    # An edge that may copy only if written arguments overlap nothing.
    assumption: Node | None = None

    def __bool__(self) -> bool:
        return bool(self.trivial or self.shared or self.owners or self.frees or self.motion.views)


class _FunctionFacts:
    """What all alias sets of one function need to know."""

    def __init__(self, model: Model, options: Options) -> None:
        self.model, self.options = model, options
        self.joins = [c for c in model.joins if c.views[0].storage.kind is Kind.ALIAS]
        self.by_name = {each.views[0].storage: n for n, each in enumerate(self.joins)}

    def carries_a_tensor(self, join: BufferJoin) -> bool:
        is_reference = annotation_on(join.receivers[0], REFERENCE) is not None
        return self.model.function.has(GETS_BUFFERS) and not is_reference

    @cached_property
    def whole_copies(self) -> Counter[Storage]:
        """How often each storage is copied from."""
        return Counter(c.source.storage for c in self.model.copies if c.source.subset == WHOLE)

    @cached_property
    def clones(self) -> dict[tuple[Storage, Storage], list[Node]]:
        """The copies from each storage to the same elements of another."""
        found = defaultdict(list)
        for source, target, _ in self.model.copies:
            if source.subset == target.subset:
                found[source.storage, target.storage].append(target.node)
        return found

    @cached_property
    def overlaps(self) -> Overlaps:
        return Overlaps(self.model, self.options.args_may_alias)


def plan_joins(model: Model, options: Options) -> JoinPlan:
    plan, facts = JoinPlan(Motion(model)), _FunctionFacts(model, options)
    if model.copies or model.function.has(GETS_BUFFERS) or model.temporaries():
        plan.trivial = list(_trivial(facts.joins))
    if not plan.trivial:
        seen: set[Storage] = set()
        for storage in model.storages:
            if storage.is_local and storage.why_fixed and storage.aliases and storage not in seen:
                _AliasSet(plan, facts, _connected(storage, seen)).resolve()
    if not plan:
        values = filter(facts.carries_a_tensor, facts.joins)
        plan.shared = [each for each in values if _saves_a_buffer(model, each, facts.whole_copies)]
    return plan


def _saves_a_buffer(model: Model, join: BufferJoin, copied: Counter[Storage]) -> bool:
    """Whether sharing is likely to merge an incoming temporary with a copy of the result."""
    names = [view.storage for view in join.views]
    edges = [edge for edge in join.incoming if edge.storage not in names]
    return (
        len(edges) <= 1 + copied[names[-1]]
        and any(is_whole_temporary(edge) and _is_last_use(edge) for edge in edges)
        and not any(storage.why_fixed or storage.frees for storage in names[-1].lineage())
        and _can_share_a_buffer(model, join)
    )


def _is_last_use(edge: Access) -> bool:
    direct = (access for access in reversed(edge.storage.accesses) if access.through is None)
    return next(direct) is edge


def _can_share_a_buffer(model: Model, join: BufferJoin) -> bool:
    place = shared_buffer_place(join)
    definitions = map(model.definition_of, leaves_of(*join.views[0].shape))
    return (
        place is not None
        and _is_allocatable(join)
        and all(dominates(node, place, strictly=True) for node in definitions)
    )


def _trivial(joins: list[BufferJoin]) -> Iterator[tuple[BufferJoin, View | None]]:
    for join in joins:
        choices = join.views[0].choices()
        if len(choices) == 1 and choices[0].is_defined_before(join.place) and choices[0].value:
            yield join, choices[0]
        elif all(_is_unused(view) for view in join.views):
            yield join, None


def _is_unused(view: View) -> bool:
    storage = view.storage
    return not (storage.accesses or storage.queries or view.children)


def _connected(start: Storage, seen: set[Storage]) -> list[Storage]:
    """The local buffers and aliases that are linked to `start`. Sharing an argument is no link."""

    def neighbors(storage: Storage) -> list[Storage]:
        linked = [*storage.aliases, *(source.storage for source in storage.sources)]
        return [other for other in linked if other.is_local or other.kind is Kind.ALIAS]

    return post_order([start], neighbors, seen)


def _space_of(storage: Storage) -> str | None:
    return memory_space_of(storage.view.value.type)


def shared_buffer_place(join: BufferJoin) -> Node | None:
    """The op before which a shared buffer for `join` would be allocated."""
    if join.edges[0].successor is None:
        return join.construct.node
    dominator = join.views[0].place.scope.dominator
    return dominator.terminator if dominator else None


class _AliasSet:
    """Local buffers, and the joins, selects and views that tie them together."""

    def __init__(self, plan: JoinPlan, facts: _FunctionFacts, members: list[Storage]) -> None:
        self._plan, self._facts, self._model = plan, facts, facts.model
        self._members = dict.fromkeys(members)
        self._roots = [storage for storage in members if storage.is_local]
        numbers = sorted(facts.by_name[each] for each in members if each in facts.by_name)
        joins = [facts.joins[number] for number in numbers]
        self._inner = [join for join in joins if join.inner_allocations()]
        self._receivers = {view.storage: c for c in self._inner for view in c.views}

    def resolve(self) -> None:
        if self._model.tasks and any(storage.capture for storage in self._members):
            return  # A task may still read what an earlier round left.
        is_value = all(map(self._facts.carries_a_tensor, self._inner))
        is_clean = self._frees_are_ours()
        handed_over = [s for s in self._members if s.hand_overs and s.kind is Kind.ALIAS]
        if not self._inner:
            if is_clean and not handed_over:
                self._take_over_frees()
            return
        edges = [(join, edge) for join in self._inner for edge in join.incoming]
        may_copy, assumption = is_value, None
        if not is_value and is_clean and self._hides_copies(handed_over):
            risks = [(e.node, self._chance_of_change(e)) for _, e in edges if not self._is_moved(e)]
            may_copy = all(risk is not Overlap.MAYBE for _, risk in risks)
            assumption = next((node for node, risk in risks if risk), None)
        can_share = may_copy and all(_can_share_a_buffer(self._model, j) for j in self._inner)
        is_owed = any(needs_free(root.view.value) for root in self._roots)
        is_needed = is_value or is_owed or self._facts.options.workspace
        if can_share and all(self._costs_no_copy(*pair) for pair in edges):
            self._plan.shared += self._inner
        elif is_needed and (is_clean or is_value) and not handed_over and (moves := self._hoists()):
            for view, place in moves:
                self._plan.motion.hoist(view, place)
        elif is_needed and can_share:
            self._plan.shared += self._inner
        elif may_copy and not handed_over and (bounds := self._bounds()):
            self._plan.shared += self._inner
            self._plan.bounds |= bounds
        elif is_value and all(map(_is_allocatable, self._inner)):
            for join in self._inner:
                is_shared = _can_share_a_buffer(self._model, join)
                (self._plan.shared if is_shared else self._plan.owners).append(join)
        else:
            return
        if self._inner[-1] in self._plan.shared[-1:]:
            self._plan.assumption = self._plan.assumption or assumption
        if is_clean:
            self._take_over_frees()

    def _bounds(self) -> dict[BufferJoin, Bound]:
        """Empty unless there is a workspace, and each join either has fixed sizes or a bound."""
        # The size of a result may yet turn out to follow from the arguments. A bound would hide it.
        returns_buffer = any(is_buffer(result.type) for result in self._model.signature.results)
        if returns_buffer or not self._facts.options.workspace:
            return {}
        varying = [join for join in self._inner if not _can_share_a_buffer(self._model, join)]
        has_places = all(map(shared_buffer_place, varying))
        return bounds_of(self._model, varying) if has_places else {}

    def _frees_are_ours(self) -> bool:
        """Whether no address is kept, and each free is a dealloc of a buffer that is local."""
        for storage in self._members:
            if storage.capture or (
                storage.why_fixed and storage.why_fixed.reason is not Reason.CARRIED
            ):
                return False
            roots = storage.roots() if storage.frees else []
            # A free through a cast to the default space is the only one that MLIR can lower.
            if not all(root.is_local and _space_of(root) == _space_of(storage) for root in roots):
                return False
        return True

    def _hides_copies(self, handed_over: list[Storage]) -> bool:
        """Whether nothing but a later write could tell a copy on each edge from the buffer."""
        # A copy has the elements, but not what lies around them or how they overlap.
        has_window = any(e.view.may_be_a_window() for join in self._inner for e in join.incoming)
        if has_window and any(each.needs_identity or each.may_repeat for each in self._members):
            return False
        return all(s in self._receivers and all(r.is_local for r in s.roots()) for s in handed_over)

    def _take_over_frees(self) -> None:
        frees = [free.node for storage in self._members for free in storage.frees]
        if frees:
            self._plan.frees += frees
            self._plan.orphans += self._roots

    def _hoists(self) -> list[tuple[View, Node]]:
        """Where each allocation would go to be outside its join. Empty unless all can."""
        moves = []
        for join in self._inner:
            place = shared_buffer_place(join)
            for root in join.inner_allocations():
                view, sizes = root.view, root.view.inputs or ()
                if (
                    not (place and root.kind is Kind.HEAP)
                    or root.hand_overs
                    or _may_run_again(view.place, place)
                    or operand_obstacle(self._model, sizes, view.place, place)
                    # On a path that did not allocate it, a size may be negative.
                    or not all(map(_is_never_negative, sizes))
                ):
                    return []
                moves.append((view, place))
        return moves

    def _is_moved(self, edge: Access) -> bool:
        """Whether the buffer is used under the join's name alone once it has gone along `edge`."""
        source = edge.storage
        if not (source.is_local or source in self._receivers):
            return False
        names = post_order([source], lambda s: [a for a in s.aliases if a not in self._receivers])
        return not any(
            may_follow(access.node, edge.node, source.view.place)
            or (access.node is edge.node and access is not edge)
            for name in names
            for access in name.accesses
            if access.through is None and access.effect != FREE
        )

    def _chance_of_change(self, edge: Access) -> Overlap:
        """Whether anything writes the buffer after the edge, under any name."""
        if any(storage.hand_overs for storage in self._members):
            return Overlap.MAYBE  # The caller may write it.
        roots, entry = edge.storage.roots(), self._model.entry
        names = [(root, Overlap.MAYBE) for root in roots]
        names += [name for root in roots for name in self._facts.overlaps.overlapping(root)]
        written = (
            level
            for name, level in names
            for access in name.accesses
            if access.effect & WRITE
            and may_follow(
                access.node, edge.node, entry if access.through else access.storage.view.place
            )
        )
        return max(written, default=Overlap.NEVER)

    def _costs_no_copy(self, join: BufferJoin, edge: Access) -> bool:
        """Whether copy removal is likely to take this edge's copy, or another in exchange."""
        source = edge.storage
        if self._receivers.get(source) is join:
            return edge.view.uncast() is source.view
        if edge.view.uncast() is source.view and self._is_moved(edge):
            return not any(self._are_live_together(view.storage, source) for view in join.views)
        is_repeated = any(dominates(view.place, edge.node, strictly=True) for view in join.views)
        return not is_repeated and any(self._facts.whole_copies[name] for name in self._receivers)

    def _are_live_together(self, old: Storage, new: Storage) -> bool:
        """Whether a loop's body still uses the `old` value once it has changed the `new`."""
        clones = self._facts.clones.get((old, new), ())
        writes = (a for a in new.accesses if a.effect & WRITE and a.through is None)
        first = next((write for write in writes if write.node not in clones), None)
        if first is None or not dominates(old.view.place, new.view.place, strictly=True):
            return False
        return any(
            access.node.position > first.node.position
            or (access.node is first.node and (access.index is None or access.index != first.index))
            for access in old.accesses
            if access.effect & (READ | WRITE)
        )


def _is_never_negative(size: Input) -> bool:
    op = size.definition.op if size.definition else None
    return at_most(0, size.expr) or (op is not None and op.name == "memref.dim")


def _is_allocatable(join: BufferJoin) -> bool:
    layout = join.views[0].layout
    return layout is not None and all(n is None or n >= 0 for n in layout.strides)


def _may_run_again(node: Node, place: Node) -> bool:
    """Whether `node` may run several times for one run of `place`."""
    inside = (s for s in enclosing_scopes(node) if s.depth >= place.scope.depth)
    return any(scope.repeats for scope in inside if scope is not place.scope)
