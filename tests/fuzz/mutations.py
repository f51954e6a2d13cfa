"""Switches off one safety condition at a time, to show that the tests would notice."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from unittest.mock import patch

from pydps._analysis import carriers, decide, delays, interference, legality, overlap, results

Mutation = Callable[[], AbstractContextManager[object]]


def _without(list_name: str, condition: legality.Condition) -> AbstractContextManager[object]:
    others = [each for each in getattr(legality, list_name) if each is not condition]
    return patch.object(legality, list_name, others)


def _always(owner: object, name: str, answer: object) -> Mutation:
    return partial(patch.object, owner, name, lambda *_: answer)


MUTATIONS: dict[str, Mutation] = {
    **{
        condition.__name__: partial(_without, name, condition)
        for name in ("ON_THE_BUFFERS", "ON_THE_ROUTE")
        for condition in getattr(legality, name)
    },
    "stale_reads": _always(interference._Simulation, "_check_read", None),
    "order_within_one_op": _always(interference._Simulation, "_check_one_op", None),
    "parallel_iterations": _always(interference._Simulation, "_check_races", None),
    "home_is_alive": _always(interference._Simulation, "_check_alive", None),
    "overlapping_arguments": _always(overlap.Overlaps, "pass_to_callee", False),
    "caller_sees_reference": _always(results, "_sees_reference", False),
    "caller_sees_layout": _always(results, "_sees_layout", False),
    "join_takes_the_buffer": _always(carriers._Tangle, "_is_moved", True),
    "copy_is_unread": _always(decide.Plan, "is_unread", True),
    "delayed_source_is_unchanged": _always(delays, "_stays_the_same", True),
}
