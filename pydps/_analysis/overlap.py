"""Which storage of a function may be the same bytes, given who can call it and how."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from itertools import permutations

from pydps._analysis.convention import RESULT, WORKSPACE
from pydps._analysis.functions import Overlap
from pydps._analysis.model import (
    FREE,
    WRITE,
    Access,
    CallSite,
    Kind,
    Model,
    Storage,
    between,
    position_of,
)
from pydps._analysis.order import dominates
from pydps._analysis.regions import are_disjoint

_EXCLUSIVE_TAGS = frozenset({"bufferize.result", RESULT, WORKSPACE})
_VAGUE = (Kind.UNKNOWN, Kind.WORLD)


def foreign(access: Access, rival: Storage, storage: Storage) -> bool:
    """Whether this access of a rival's is to something else than `storage` itself."""
    return rival.kind is not Kind.CROWD or access.storage is not storage


class Overlaps:
    def __init__(self, model: Model, args_may_alias: bool) -> None:
        self._model, self._function = model, model.function
        self._outside = Overlap.MAYBE if args_may_alias else Overlap.ASSUMED_NOT
        if not self._function.has_outside_callers:
            self._outside = Overlap.NEVER
        attributes = enumerate(self._function.argument_attributes())
        self._exclusive = {n for n, tags in attributes if not _EXCLUSIVE_TAGS.isdisjoint(tags)}
        self._captured = [s for s in model.storages if s.capture and s.is_local]
        self._vague = [model.shared[kind] for kind in _VAGUE if kind in model.shared]
        self._written = {
            storage
            for storage in (*model.shared.values(), *self._captured)
            if not storage.is_live_on_exit
            or any(access.effect & (WRITE | FREE) for access in storage.accesses)
        }
        self._met_in_calls: dict[Hashable, list[Storage]] = defaultdict(list)
        for pair in self._function.overlaps:
            for key, other in permutations(pair & model.shared.keys(), 2):
                self._met_in_calls[key].append(model.shared[other])
        self._order = {storage: number for number, storage in enumerate(model.storages)}
        self._crowds: dict[tuple[Kind, bool], tuple[Storage, int]] = {}
        self._rivals: dict[Storage, list[tuple[Storage, Overlap]]] = {}

    def of_storages(self, left: Storage, right: Storage) -> Overlap:
        """For two storages that are not aliases."""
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
                return Overlap.NEVER if right.key in self._function.out_params else Overlap.MAYBE
            # The op may be a barrier or a lock, at which other threads take their turn.
            if right.kind is Kind.ARGUMENT and not self._is_ours_alone(right):
                return Overlap.MAYBE
        if left.is_local or right.is_local or Kind.ARGUMENT not in (left.kind, right.kind):
            return Overlap.NEVER
        if self._function.is_address_taken:
            return Overlap.MAYBE
        inside = self._function.overlaps.get(frozenset((left.key, right.key)), Overlap.NEVER)
        if left.key in self._exclusive or right.key in self._exclusive:
            return inside
        return max(inside, self._outside)

    def _is_ours_alone(self, argument: Storage) -> bool:
        """Whether it holds a result, scratch or a tensor, which no other thread may change."""
        function = self._function
        kinds = (self._exclusive, function.read_only, function.clobberable, function.tensor_homes)
        return any(argument.key in numbers for numbers in kinds)

    def rivals(self, storage: Storage) -> list[tuple[Storage, Overlap]]:
        """The storage that may overlap `storage`, which is not an alias.

        What only a caller outside the module could make overlap comes as crowds, so that the list
        stays short. A crowd may have the accesses of `storage` itself; `foreign` leaves those out.
        """
        if storage.is_local and not storage.capture:
            return []
        if storage not in self._rivals:
            if storage.kind in _VAGUE:
                named = [*self._model.shared.values(), *self._captured]
            else:
                met = sorted(self._met_in_calls.get(storage.key, ()), key=self._order.__getitem__)
                named = list(dict.fromkeys([*self._vague, *met]))
            # Buffers that are only read may overlap all they like.
            others = [each for each in named if storage in self._written or each in self._written]
            self._rivals[storage] = self._crowds_around(storage) + [
                (other, overlap)
                for other in others
                if other is not storage and (overlap := self.of_storages(storage, other))
            ]
        return self._rivals[storage]

    def _crowds_around(self, storage: Storage) -> list[tuple[Storage, Overlap]]:
        overlap = Overlap.MAYBE if self._function.is_address_taken else self._outside
        if not (overlap and self._is_exposed(storage)):
            return []
        kinds = (Kind.ARGUMENT, Kind.GLOBAL) if storage.kind is Kind.ARGUMENT else (Kind.ARGUMENT,)
        crowds = (self._crowd(kind, only_written=storage not in self._written) for kind in kinds)
        return [(crowd, overlap) for crowd, size in crowds if size > (crowd in storage.crowds)]

    def _is_exposed(self, storage: Storage) -> bool:
        """Whether a caller outside the module could make it overlap something."""
        if storage.kind is Kind.ARGUMENT:
            return self._function.is_address_taken or storage.key not in self._exclusive
        return storage.kind is Kind.GLOBAL and storage.is_writable

    def _crowd(self, kind: Kind, *, only_written: bool) -> tuple[Storage, int]:
        """With the number of its members."""
        if (kind, only_written) not in self._crowds:
            members = [
                each
                for each in self._model.shared.values()
                if each.kind is kind
                and self._is_exposed(each)
                and (each in self._written or not only_written)
            ]
            accesses = (access for member in members for access in member.accesses)
            crowd = Storage(Kind.CROWD, accesses=sorted(accesses, key=position_of))
            for member in members:
                member.crowds.append(crowd)
            self._crowds[kind, only_written] = crowd, len(members)
        return self._crowds[kind, only_written]

    def all_rivals(self, storage: Storage) -> list[tuple[Storage, Overlap]]:
        """As `rivals`, for any storage. Those of an alias include what is behind it."""
        if storage.kind is not Kind.ALIAS:
            return self.rivals(storage)
        roots = dict.fromkeys(root for root, _ in storage.backing())
        found = [pair for root in roots for pair in self.rivals(root) if pair[0] not in roots]
        return [(root, Overlap.MAYBE) for root in roots] + found

    def touched(self, storage: Storage, effect: int, start: float, end: float) -> Overlap:
        """How far something that has such an effect between two positions may overlap `storage`."""
        levels = (
            level
            for rival, level in self.all_rivals(storage)
            if any(
                access.effect & effect and foreign(access, rival, storage)
                for access in between(rival.accesses, start, end)
            )
        )
        return max(levels, default=Overlap.NEVER)

    def pass_to_callee(self, site: CallSite) -> bool:
        """Tell the callee what overlaps at this call. True if that is news."""
        is_news = False
        # An out-param that this run added began as a new buffer, and no rewrite lets it overlap.
        actuals = [pair for pair in site.actuals.items() if pair[0] not in site.callee.out_params]
        for key, access in actuals:
            if key not in site.callee.repeating and self._may_repeat(access):
                site.callee.repeating.add(key)
                is_news = True
            if access.effect & (WRITE | FREE):
                for other_key, other in actuals:
                    pair = frozenset((key, other_key))
                    overlap = (
                        self._of_accesses(access, other) if key != other_key else Overlap.NEVER
                    )
                    if overlap > site.callee.overlaps.get(pair, Overlap.NEVER):
                        site.callee.overlaps[pair] = overlap
                        is_news = True
        return is_news

    def _may_repeat(self, access: Access) -> bool:
        layout, lineage = access.view.layout, access.storage.lineage()
        is_open = layout is not None and not layout.is_dense
        return is_open and (
            any(s.may_repeat for s in lineage) or self._model.repeats(access.storage)
        )

    def _of_accesses(self, left: Access, right: Access) -> Overlap:
        if left.storage is right.storage:
            is_apart = are_disjoint(left.region, right.region)
            return (
                Overlap.NEVER
                if is_apart and not self._model.repeats(left.storage)
                else Overlap.MAYBE
            )
        for new, old in ((left.storage, right.storage), (right.storage, left.storage)):
            if new.is_temporary and not new.capture and dominates(old.view.place, new.view.place):
                return Overlap.NEVER  # What it names existed before this allocation.
        return max(
            (
                self.of_storages(first, second)
                for first, _ in left.storage.backing()
                for second, _ in right.storage.backing()
            ),
            default=Overlap.NEVER,
        )
