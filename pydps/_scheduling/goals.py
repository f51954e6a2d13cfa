"""The two things to ask of the search: the least memory, or the least change that fits."""

from collections.abc import Callable
from dataclasses import replace
from math import isqrt

from pydps._scheduling.groups import Group
from pydps._scheduling.schedules import Schedule, Stage
from pydps._scheduling.search import Search
from pydps._scheduling.tilings import with_larger_tiles

# A peak counts as the least if it is within this factor of it.
_CLOSE = 1.02
_NESTING_ROUNDS = 3
# Tiles grow only up to this share of the peak, so that packing has some slack.
_ROOM = 0.9


def smallest(search: Search, enough: int, announce: Callable[[int], None]) -> Schedule:
    """The schedule with the least memory, or else the cheapest that needs at most `enough`."""
    best = search.as_it_is
    for _ in range(_NESTING_ROUNDS + 1):
        if found := search.within(enough):
            return found
        lower, too_low = best, enough
        while lower.peak > max(too_low * _CLOSE, too_low + 1):
            middle = isqrt(max(too_low, lower.peak // 16) * lower.peak)
            announce(limit := min(max(middle, too_low + 1), lower.peak - 1))
            found = search.within(limit)
            lower, too_low = (found, too_low) if found else (lower, limit)
        # A group that takes too much work as it is may be worth it with groups in its body.
        stages = lower.stages + (search.at_any_cost(int(lower.peak * _ROOM)) or lower).stages
        crowded = [s.group for s in stages if s.group and s.bytes > lower.peak / 2]
        if lower is best or not search.nest_in(crowded):
            return lower
        best = lower
    return best


def roomier(search: Search, schedule: Schedule, enough: int) -> Schedule:
    """The schedule with larger tiles wherever they fit, since fewer iterations run faster."""
    limit = int(max(schedule.peak, enough) * _ROOM)
    return _within(search, schedule, limit)


def _within(search: Search, schedule: Schedule, limit: int) -> Schedule:
    def grown(stage: Stage) -> Stage:
        if (group := stage.group) is None:
            return stage
        room = limit - stage.outer_bytes + stage.spare_bytes
        if stage.inner:
            return stage._replace(inner=_within(search.body(group), stage.inner, room))
        larger = with_larger_tiles(group, search.traits)
        fitting = (each for each in larger if _can_replace(each, group, room))
        return stage._replace(group=next(fitting, group))

    return replace(schedule, stages=tuple(map(grown, schedule.stages)))


def _can_replace(new: Group, old: Group, room: int) -> bool:
    lost = max((size - new.savings.get(node, 0) for node, size in old.savings.items()), default=0)
    is_alike = new.needs == old.needs and new.extra_work <= old.extra_work + 1
    return is_alike and new.fits(room - lost)
