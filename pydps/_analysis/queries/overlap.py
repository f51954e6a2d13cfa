"""Which storage of a function may be the same bytes, given who can call it and how."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import permutations

from pydps._analysis.model.function_model import CallSite, Model
from pydps._analysis.model.order import dominates
from pydps._analysis.model.storage import Access, Kind, Storage, between, node_position
from pydps._analysis.model.subsets import are_disjoint
from pydps._analysis.model.summaries import Overlap
from pydps._analysis.ops.annotations import NEW_OUT_PARAM, TENSOR_ROLES
from pydps._analysis.ops.effects import FREE, WRITE

_VAGUE = (Kind.UNKNOWN, Kind.WORLD)


class Overlaps:
    """Overlap within one function. `args_may_alias` says what callers outside the module may do."""

    def __init__(self, model: Model, args_may_alias: bool) -> None:
        self.model, self._function = model, model.function
        self._outside = Overlap.MAYBE if args_may_alias else Overlap.ASSUMED_NOT
        if not self._function.has_outside_callers:
            self._outside = Overlap.NEVER
        self._exclusive = {n for n, a in enumerate(model.signature.arguments) if a.is_exclusive}
        self._captured = [s for s in model.storages if s.capture and s.is_local]
        self._vague = [model.shared[kind] for kind in _VAGUE if kind in model.shared]
        self._written = {
            storage
            for storage in (*model.shared.values(), *self._captured)
            if not storage.is_live_on_exit
            or any(access.effect & (WRITE | FREE) for access in storage.accesses)
        }
        self._met_in_calls: dict[Hashable, list[Storage]] = defaultdict(list)
        for pair in self.model.overlaps:
            for key, other in permutations(pair & model.shared.keys(), 2):
                self._met_in_calls[key].append(model.shared[other])
        self._order = {storage: number for number, storage in enumerate(model.storages)}
        self._groups: dict[tuple[Kind, bool], tuple[Storage, int]] = {}
        self._overlapping: dict[Storage, list[tuple[Storage, Overlap]]] = {}

    def of_storages(self, left: Storage, right: Storage) -> Overlap:
        """Whether two storages that are not aliases may overlap."""
        if left is right:
            return Overlap.MAYBE
        if right.kind is Kind.UNKNOWN or (right.kind is Kind.WORLD and left.kind not in _VAGUE):
            left, right = right, left
        if any(side.kind is Kind.GLOBAL and not side.is_writable for side in (left, right)):
            return Overlap.NEVER
        if left.kind in _VAGUE:
            if right.capture or right.kind in (*_VAGUE, Kind.GLOBAL):
                return Overlap.MAYBE
            if left.kind is Kind.UNKNOWN and right.kind is Kind.ARGUMENT:
                return (
                    Overlap.NEVER if self.model.is_tagged(right, NEW_OUT_PARAM) else Overlap.MAYBE
                )
            # The op may be a barrier or a lock, at which other threads take their turn.
            is_shared = right.kind is Kind.ARGUMENT and not self._is_ours_alone(right)
            if is_shared and self.model.may_synchronize:
                return Overlap.MAYBE
        if left.is_local or right.is_local or Kind.ARGUMENT not in (left.kind, right.kind):
            return Overlap.NEVER
        if self._function.is_address_taken:
            return Overlap.MAYBE
        inside = self.model.overlaps.get(frozenset((left.key, right.key)), Overlap.NEVER)
        if left.key in self._exclusive or right.key in self._exclusive:
            return inside
        return max(inside, self._outside)

    def _is_ours_alone(self, argument: Storage) -> bool:
        """Whether `argument` holds a result, scratch or a tensor: no other thread changes it."""
        return argument.key in self._exclusive or self.model.is_tagged(argument, *TENSOR_ROLES)

    def _overlapping_root(self, storage: Storage) -> list[tuple[Storage, Overlap]]:
        """The storage that may overlap `storage`, which is not an alias.

        What only a caller outside the module could make overlap comes as groups, so that the list
        stays short. A group may have the accesses of `storage` itself too.
        """
        if storage.is_local and not storage.capture:
            return []
        if storage not in self._overlapping:
            if storage.kind in _VAGUE:
                named = [*self.model.shared.values(), *self._captured]
            else:
                met = sorted(self._met_in_calls.get(storage.key, ()), key=self._order.__getitem__)
                named = list(dict.fromkeys([*self._vague, *met]))
            # Buffers that are only read may overlap all they like.
            others = [each for each in named if storage in self._written or each in self._written]
            self._overlapping[storage] = self._groups_around(storage) + [
                (other, overlap)
                for other in others
                if other is not storage and (overlap := self.of_storages(storage, other))
            ]
        return self._overlapping[storage]

    def _groups_around(self, storage: Storage) -> list[tuple[Storage, Overlap]]:
        overlap = Overlap.MAYBE if self._function.is_address_taken else self._outside
        if not (overlap and self._is_exposed(storage)):
            return []
        kinds = (Kind.ARGUMENT, Kind.GLOBAL) if storage.kind is Kind.ARGUMENT else (Kind.ARGUMENT,)
        groups = (self._group(kind, only_written=storage not in self._written) for kind in kinds)
        return [(group, overlap) for group, size in groups if size > (group in storage.groups)]

    def _is_exposed(self, storage: Storage) -> bool:
        """Whether a caller outside the module could make it overlap something."""
        if storage.kind is Kind.ARGUMENT:
            return self._function.is_address_taken or storage.key not in self._exclusive
        return storage.kind is Kind.GLOBAL and storage.is_writable

    def _group(self, kind: Kind, *, only_written: bool) -> tuple[Storage, int]:
        """One storage for all of that kind that callers could overlap, and how many those are."""
        if (kind, only_written) not in self._groups:
            members = [
                each
                for each in self.model.shared.values()
                if each.kind is kind
                and self._is_exposed(each)
                and (each in self._written or not only_written)
            ]
            accesses = (access for member in members for access in member.accesses)
            group = Storage(Kind.GROUP, accesses=sorted(accesses, key=node_position))
            for member in members:
                member.groups.append(group)
            self._groups[kind, only_written] = group, len(members)
        return self._groups[kind, only_written]

    def overlapping(self, storage: Storage) -> list[tuple[Storage, Overlap]]:
        """What may overlap `storage`, and how surely. For an alias, also what is behind it."""
        if storage.kind is not Kind.ALIAS:
            return self._overlapping_root(storage)
        roots = dict.fromkeys(storage.roots())
        found = [
            pair for root in roots for pair in self._overlapping_root(root) if pair[0] not in roots
        ]
        return [(root, Overlap.MAYBE) for root in roots] + found

    def touched(self, storage: Storage, effect: int, start: float, end: float) -> Overlap:
        """Whether an op between two positions does that to `storage` under another name."""
        levels = (
            level
            for other, level in self.overlapping(storage)
            if any(
                access.effect & effect
                and (other.kind is not Kind.GROUP or access.storage is not storage)
                for access in between(other.accesses, start, end)
            )
        )
        return max(levels, default=Overlap.NEVER)

    def at_call(self, site: CallSite) -> dict[frozenset[Hashable], Overlap]:
        """The pairs of the callee's storage that this call makes overlap, where one is written."""
        actuals = _given_at(site)
        return {
            frozenset((key, other_key)): overlap
            for key, access in actuals
            if access.effect & (WRITE | FREE)
            for other_key, other in actuals
            if key != other_key and (overlap := self._of_accesses(access, other))
        }

    def repeating_at(self, site: CallSite) -> set[Hashable]:
        """The callee's storage for which this call may pass a view that repeats elements."""
        return {key for key, access in _given_at(site) if self._may_repeat(access)}

    def _may_repeat(self, access: Access) -> bool:
        layout, lineage = access.view.layout, access.storage.lineage()
        is_open = layout is not None and not layout.is_dense
        return is_open and (
            any(s.may_repeat for s in lineage) or self.model.repeats(access.storage)
        )

    def _of_accesses(self, left: Access, right: Access) -> Overlap:
        """Whether two operands of one call may overlap."""
        if left.storage is right.storage:
            is_apart = are_disjoint(left.subset, right.subset)
            return (
                Overlap.NEVER
                if is_apart and not self.model.repeats(left.storage)
                else Overlap.MAYBE
            )
        for new, old in ((left.storage, right.storage), (right.storage, left.storage)):
            if new.is_temporary and not new.capture and dominates(old.view.place, new.view.place):
                return Overlap.NEVER  # What it names existed before this allocation.
        return max(
            (
                self.of_storages(first, second)
                for first in left.storage.roots()
                for second in right.storage.roots()
            ),
            default=Overlap.NEVER,
        )


def _given_at(site: CallSite) -> list[tuple[Hashable, Access]]:
    # An out-param that this run added began as a new buffer, and no rewrite lets it overlap.
    new = site.callee.signature.arguments_with(NEW_OUT_PARAM)
    return [(key, access) for key, access in site.actuals.items() if key not in new]
