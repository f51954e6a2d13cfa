"""The one legality question: would a temporary and its home hold different live values?

Imagine the two sharing their bytes, and follow the program. Each side has a *stale* set: elements
whose value in the original program may no longer be in the shared bytes.

  - A write on one side makes the other side's defined elements there stale.
  - A certain write makes its own side's elements fresh again.
  - A copy between the same elements of the two sides writes nothing, and makes its target fresh.
  - To read a stale element is the conflict. So is to return with stale contents in the home.

Only accesses to the two are visited, and only from where both exist to where nothing is stale.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import groupby

from pydps._analysis.model.function_model import Model, Transfer
from pydps._analysis.model.iterations import (
    OtherIteration,
    is_the_same_throughout,
    other_iterations,
)
from pydps._analysis.model.order import (
    Construct,
    Node,
    Scope,
    enclosing_scopes,
    lifted,
    may_follow,
    meet,
)
from pydps._analysis.model.reasons import Reason, Refusal
from pydps._analysis.model.storage import Access, Kind, Storage, node_position
from pydps._analysis.model.subsets import WHOLE, Subset, are_disjoint, are_same, covers
from pydps._analysis.ops.effects import CERTAIN, FREE, HAND_OVER, KILL, READ, WRITE
from pydps._analysis.placement.stale import (
    HOME,
    OVERLAPPING,
    TEMPORARY,
    Event,
    State,
    Subsets,
    add_subset,
    cut_out,
)
from pydps._nesting import Nested, unnested

_BIRTH = 64
_Test = Callable[[State, float], bool]


@dataclass
class Question:
    """A temporary, by its accesses, and the part of a home that it would lie in."""

    model: Model
    accesses: list[Access]
    birth: Node
    home: Storage
    # Where the temporary would lie in the home, and where each of its subsets would.
    extent: Subset
    locate: Callable[[Subset], Subset]
    overlapping: Sequence[Storage]
    # The ops that write nothing new if their two sides are the same elements.
    transfers: Mapping[Node, Transfer]
    # Ops that write the home, and that are to move up to just before the temporary's birth.
    hoisted: set[Node] = field(default_factory=set)
    # The temporary's elements would lie in another order, so only all of it has a known place.
    is_rearranged: bool = False


class _Conflict(Exception):
    def __init__(self, reason: Reason, blocker: Node | None) -> None:
        self.refusal = Refusal(reason, blocker)


def find_conflict(question: Question) -> Refusal | None:
    try:
        _Simulation(question).run()
    except _Conflict as conflict:
        return conflict.refusal
    return None


class _Simulation:
    def __init__(self, question: Question) -> None:
        self._q, self._home = question, question.home
        self._is_alias = self._home.kind is Kind.ALIAS
        self._is_live_on_exit = any(root.is_live_on_exit for root in self._home.roots())
        self._is_defined_on_entry = bool(
            self._is_alias or self._home.is_defined_on_entry or question.overlapping
        )
        self._home_birth = self._home.birth or self._home.view.place
        if self._is_alias and not self._home.view.is_defined_before(question.birth):
            self._home_birth = question.birth  # It moves up, or else the placement is refused.
        near = self._home.accesses_near(question.extent, question.birth)
        self._lists = [(TEMPORARY, question.accesses), *((HOME, each) for each in near)]
        self._lists += [(OVERLAPPING, other.accesses) for other in question.overlapping]
        self._earlier: dict[Construct, OtherIteration] = {}
        self._has_one_extent = is_the_same_throughout(question.model, question.extent)

    def run(self) -> None:
        base = self._base_scope()
        if base is not self._q.birth.scope and self._is_mended_in_its_scope():
            return
        self._add_births(base)
        state = self._run_blocks() if base is None else self._run_window(base)
        if self._is_live_on_exit and state.stale[HOME]:
            returns = self._q.model.returns
            raise _Conflict(Reason.OLD_VALUE_NEEDED, returns[-1] if returns else None)

    def _base_scope(self) -> Scope | None:
        """A scope that holds every access that matters, or None if that takes several blocks."""
        if self._home.is_local and not (self._q.overlapping or self._is_live_on_exit):
            scope = meet(self._q.birth, self._home_birth).scope
            lists = (self._q.accesses, self._home.accesses)
            if all(scope.contains(accesses[end].node) for accesses in lists for end in (0, -1)):
                return scope
        scopes = self._q.model.body.scopes
        return scopes[0] if len(scopes) == 1 else None

    def _is_mended_in_its_scope(self) -> bool:
        """Whether each run of the temporary's scope leaves the home as it should be.

        Then the loops and branches around that scope need no visit.
        """
        birth, home = self._q.birth, self._home
        around = [each for each in enclosing_scopes(birth) if not each.contains(self._home_birth)]
        if not around or any(scope.construct.is_parallel for scope in around):
            return False
        if self._q.hoisted or any(self._effect(HOME, end) for end in home.frees + home.hand_overs):
            return False
        if not birth.scope.contains(self._q.accesses[-1].node):
            return False
        state = State.empty()
        state.defined[HOME] = {WHOLE: None}
        # The home's view exists at the birth, so nothing that this walk passes can change it.
        had_one_extent, self._has_one_extent = self._has_one_extent, True
        try:
            state = self._run_from(birth, state, lambda *_: False)
        except _Conflict:
            return False
        finally:
            self._has_one_extent = had_one_extent
        return not (state.stale[HOME] or state.ended[TEMPORARY])

    def _add_births(self, base: Scope | None) -> None:
        births = [(TEMPORARY, self._q.birth)]
        if self._is_alias or (self._home.is_local and not self._q.hoisted):
            births.append((HOME, self._home_birth))
        for side, node in births:
            if node.scope is not base or self._q.hoisted:
                self._lists.append((side, [Access(node, self._home.view, _BIRTH, WHOLE)]))

    def _first_to_matter(self) -> Node:
        """Where the walk can start: while only one side has a value, nothing can go stale."""
        is_home_later = self._home.accesses[0].node.position > self._q.birth.position
        is_undefined = not (self._is_defined_on_entry or self._q.hoisted)
        return self._home.accesses[0].node if is_undefined and is_home_later else self._q.birth

    def _state_at(self, start: Node) -> State:
        """A state that covers all that may have happened before `start`."""
        state = State.empty()
        if self._q.accesses[0].node.position < start.position:
            state.defined[TEMPORARY] = {self._q.extent: None}
        if self._is_defined_on_entry or self._home.accesses[0].node.position < start.position:
            state.defined[HOME] = {WHOLE: None}
        for end in (*self._home.frees, *self._home.hand_overs):
            is_earlier = end.node.position < start.position and self._effect(HOME, end)
            if is_earlier and may_follow(start, end.node, self._home.view.place):
                state.ended[HOME] = end.node
        return state

    def _is_home_over(self, state: State, position: float) -> bool:
        """Whether nothing after `position` has to do with the home."""
        is_private = not (self._q.overlapping or self._is_live_on_exit or self._home.why_fixed)
        is_over = is_private and self._home.accesses[-1].node.position <= position
        return is_over and not (state.stale[TEMPORARY] or state.ended[HOME])

    def _is_settled(self, state: State, position: float, is_home_over: _Test) -> bool:
        """Whether nothing after `position` can be a conflict."""
        if self._q.accesses[-1].node.position <= position:
            return not (state.stale[HOME] or state.ended[TEMPORARY])
        return is_home_over(state, position)

    def _cursors_at(self, position: float) -> list[int]:
        return [bisect_left(accesses, position, key=node_position) for _, accesses in self._lists]

    def _run_window(self, base: Scope) -> State:
        first = self._first_to_matter()
        node = lifted(first if base.contains(first) else self._q.accesses[0].node, base.depth)
        return self._run_from(node, self._state_at(node), self._is_home_over)

    def _run_from(self, node: Node, state: State, is_home_over: _Test) -> State:
        """Walk from `node` to the end of its scope, or until no conflict can follow."""
        scope, cursors = node.scope, self._cursors_at(node.position)
        while True:
            state = unnested(self._run_scope(scope.depth, self._events(cursors, node.end), state))
            lists = zip(self._lists, cursors, strict=True)
            pending = [accesses[n].node for (_, accesses), n in lists if n < len(accesses)]
            if not pending or self._is_settled(state, node.end, is_home_over):
                return state
            following = min(pending, key=lambda node: node.position)
            if not scope.contains(following):
                return state
            node = lifted(following, scope.depth)

    def _run_blocks(self) -> State:
        """As `_run_window`, in a function of several blocks. A block of a loop may come again."""
        is_home_later = self._home.is_local and self._first_to_matter() is not self._q.birth
        start = lifted(self._home_birth if is_home_later else self._q.birth, 0).scope
        while start.repeats and start.dominator:
            start = start.dominator

        def run_block(scope: Scope, state: State) -> Nested[State] | None:
            position = scope.entry.position
            if not scope.repeats and self._is_settled(state, position, self._is_home_over):
                return None
            events = self._events(self._cursors_at(position), scope.terminator.end)
            return self._run_scope(0, events, state)

        return unnested(self._run_graph({start: self._state_at(start.entry)}, run_block))

    def _events(self, cursors: list[int], end: float) -> list[Event]:
        """The accesses up to `end`, as subsets of the home. This advances the cursors."""
        events = []
        for number, (side, accesses) in enumerate(self._lists):
            cursor = cursors[number]
            while cursor < len(accesses) and accesses[cursor].node.position <= end:
                access = accesses[cursor]
                cursor += 1
                if effect := self._effect(side, access):
                    subset = access.subset if side == HOME else WHOLE
                    if side == TEMPORARY:
                        subset = self._q.locate(access.subset)
                    events.append(Event(access.node.position, side, effect, subset, access))
            cursors[number] = cursor
        events.sort(key=lambda event: event.position)
        return events

    def _effect(self, side: int, access: Access) -> int:
        if side == OVERLAPPING and self._home in (access.through, access.storage):
            return 0
        effect = access.effect if access.is_exact else access.effect & ~CERTAIN
        if side == TEMPORARY and self._q.is_rearranged and access.subset != WHOLE:
            effect &= ~(CERTAIN | KILL)
        if effect & FREE:
            owner = access.storage
            is_planned_anew = side == TEMPORARY or (owner.is_local and not owner.why_fixed)
            effect &= ~FREE if is_planned_anew else effect
        if effect == KILL and side != TEMPORARY and self._q.overlapping:
            return 0  # The loop may read the old contents under another name.
        return effect

    def _run_scope(self, depth: int, events: list[Event], state: State) -> Nested[State]:
        for node, group in groupby(events, key=lambda event: lifted(event.access.node, depth)):
            at_node = list(group)
            split = bisect_right(at_node, node.position, key=lambda event: event.position)
            if split:
                self._step(node, at_node[:split], state)
            if split < len(at_node):
                assert node.construct is not None
                state = yield self._run_construct(node.construct, at_node[split:], state)
        return state

    def _run_construct(
        self, construct: Construct, events: list[Event], state: State
    ) -> Nested[State]:
        if construct.is_parallel:
            self._check_races(construct, events)
        depth = construct.scopes[0].depth
        by_scope = {
            scope: list(group)
            for scope, group in groupby(events, key=lambda e: lifted(e.access.node, depth).scope)
        }
        output: State = yield self._run_graph(
            {scope: state.copy() for scope in construct.entries},
            lambda scope, before: self._run_scope(depth, by_scope.get(scope, []), before),
        )
        if construct.may_be_skipped:
            output.join(state)
        return output

    def _run_graph(
        self, inputs: dict[Scope, State], run: Callable[[Scope, State], Nested[State] | None]
    ) -> Nested[State]:
        """Walk a graph of scopes to a fixed point. A path ends where `run` gives None."""
        construct, output = next(iter(inputs)).construct, State.empty()
        pending = sorted(scope.index for scope in inputs)
        while pending:
            scope = construct.scopes[heappop(pending)]
            running = run(scope, inputs[scope].copy())
            if running is None:
                continue
            state: State = yield running
            if scope.is_exit:
                output.join(state)
            for successor in scope.successors:
                is_back_edge = successor.index <= scope.index
                passed = state.copy(self._aging(construct)) if is_back_edge else state.copy()
                is_first = inputs.setdefault(successor, passed) is passed
                if (is_first or inputs[successor].join(passed)) and successor.index not in pending:
                    heappush(pending, successor.index)
        return output

    def _aging(self, loop: Construct) -> Callable[[Subset], Subset]:
        if loop not in self._earlier:
            induction = loop.inductions[0] if loop.inductions else None
            self._earlier[loop] = OtherIteration(self._q.model, loop, induction)
        return self._earlier[loop].subset

    def _step(self, node: Node, events: list[Event], state: State) -> None:
        for event in events:
            if event.effect & (_BIRTH | KILL):
                self._forget(event, state)
        if node in self._q.hoisted:
            return
        events = [event for event in events if not event.effect & (_BIRTH | KILL)]
        for event in events:
            self._check_alive(event, state)
            if event.effect & READ:
                self._check_read(event, state)
        is_silent = self._is_silent(node, events)
        if not is_silent:
            self._check_one_op(events)
        writes = [event for event in events if event.effect & WRITE]
        for event in writes:
            side = min(event.side, HOME)
            if event.effect & CERTAIN and event.side != OVERLAPPING and state.stale[side]:
                state.stale[side] = self._mended(state.stale[side], event)
            add_subset(state.defined[side], event.subset, event)
        for event in () if is_silent else writes:
            self._make_stale(event, state)
        for event in events:
            if event.effect & (FREE | HAND_OVER):
                state.ended[min(event.side, HOME)] = node

    def _mended(self, stale: Subsets, write: Event) -> Subsets:
        """What stays stale after a certain write. Nothing outside the temporary's extent can be."""
        is_all = self._has_one_extent and covers(write.subset, self._q.extent)
        return {} if is_all else cut_out(stale, write.subset)

    def _forget(self, event: Event, state: State) -> None:
        side = event.side
        if event.effect == KILL:
            state.defined[side] = cut_out(state.defined[side], event.subset)
            state.stale[side] = cut_out(state.stale[side], event.subset)
            return
        if side == HOME and self._is_alias:
            # It may now name other bytes, so no later write through it would mend those.
            if state.stale[HOME]:
                raise _Conflict(Reason.OLD_VALUE_NEEDED, event.access.node)
            state.defined[HOME] = {WHOLE: None}
        else:
            state.defined[side], state.stale[side] = {}, {}
        state.ended[side] = None
        if side == TEMPORARY and self._q.hoisted:
            state.defined[HOME] = {WHOLE: None}

    @staticmethod
    def _check_alive(event: Event, state: State) -> None:
        if end := state.ended[HOME if event.side == TEMPORARY else TEMPORARY]:
            raise _Conflict(Reason.FREED, end)

    @staticmethod
    def _check_read(event: Event, state: State) -> None:
        for subset, cause in state.stale[min(event.side, HOME)].items():
            if not are_disjoint(subset, event.subset):
                if event.side != TEMPORARY:
                    reason = Reason.OLD_VALUE_NEEDED if event.side == HOME else Reason.MAY_ALIAS
                    raise _Conflict(reason, event.access.node)
                assert cause is not None
                reason = Reason.OVERWRITTEN if cause.side == HOME else Reason.MAY_ALIAS
                raise _Conflict(reason, cause.access.node)

    def _is_silent(self, node: Node, events: list[Event]) -> bool:
        """Whether the op would only copy elements onto themselves."""
        transfer = self._q.transfers.get(node)
        if transfer is None:
            return False
        ends = [e for e in events if e.access is transfer.source or e.access is transfer.target]
        return (
            len(ends) == 2
            and {end.side for end in ends} == {TEMPORARY, HOME}
            and are_same(ends[0].subset, ends[1].subset)
        )

    def _check_one_op(self, events: list[Event]) -> None:
        """Refuse an op that would write what it also uses, unless it goes element by element."""
        for own, other in _pairs_with_a_write(events):
            if own.side == TEMPORARY and other.side != TEMPORARY:
                in_step = (
                    other.side == HOME
                    and not self._q.is_rearranged
                    and not own.effect & other.effect & WRITE
                    and own.access.index is not None
                    and own.access.index == other.access.index
                    and are_same(own.subset, other.subset)
                )
                if not (in_step or are_disjoint(own.subset, other.subset)):
                    reason = Reason.OVERLAP if other.side == HOME else Reason.MAY_ALIAS
                    raise _Conflict(reason, own.access.node)

    def _make_stale(self, write: Event, state: State) -> None:
        side = HOME if write.side == TEMPORARY else TEMPORARY
        for defined in state.defined[side]:
            if not are_disjoint(defined, write.subset):
                # Either of the two holds their intersection; take the one that is likely smaller.
                if side == HOME or covers(self._q.extent, write.subset):
                    stale = defined if covers(write.subset, defined) else write.subset
                else:
                    stale = write.subset if covers(defined, write.subset) else defined
                add_subset(state.stale[side], stale, write)

    def _check_races(self, loop: Construct, events: list[Event]) -> None:
        """Refuse a parallel loop in which one iteration would write bytes that another touches."""
        assert loop.node is not None
        # Buffers that are born in the loop were private to an iteration, and would be no more.
        was_private = {
            side
            for side, birth in ((TEMPORARY, self._q.birth), (HOME, self._home_birth))
            if loop.node.contains(birth) and birth is not loop.node
        }
        real: list[Event] = []
        for node, group in groupby(events, key=lambda event: event.access.node):
            at_node = list(group)
            is_silent = self._is_silent(node, at_node)
            real += [event._replace(effect=READ) for event in at_node] if is_silent else at_node
        others = other_iterations(self._q.model, loop)
        for first, second in _pairs_with_a_write(real):
            sides = {first.side, second.side}
            is_new = sides <= was_private if len(sides) == 1 else TEMPORARY in sides
            if is_new and not all(
                are_disjoint(first.subset, o.subset(second.subset)) for o in others
            ):
                raise _Conflict(Reason.PARALLEL, loop.node)


def _pairs_with_a_write(events: list[Event]) -> Iterator[tuple[Event, Event]]:
    touching = [event for event in events if event.effect & (READ | WRITE | FREE)]
    for first in touching:
        for second in touching:
            if (first.effect | second.effect) & (WRITE | FREE):
                yield first, second
