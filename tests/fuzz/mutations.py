"""Switches off one safety condition at a time, to show that the tests would notice."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from unittest.mock import patch

from mlir import ir

from pydps._analysis.model import function_model, symbolic
from pydps._analysis.model.summaries import Overlap
from pydps._analysis.ops import waits
from pydps._analysis.placement import (
    close_plans,
    copy_nests,
    decide,
    delays,
    interference,
    join_bounds,
    join_plans,
    legality,
    result_plans,
    tiles,
    waste,
    workspace_plans,
)
from pydps._analysis.queries import dependence, overlap
from pydps._analysis.scan import completion, read_calls, read_concurrency, recorder, scanner
from pydps._passes.bufferize import boundaries, one_shot, partial_writes
from pydps._passes.edits import fences
from pydps._passes.frees import plan_frees
from pydps._passes.lower import temporaries, to_linalg, wrapped_buffers
from pydps._passes.place import drop_promises

Mutation = Callable[[], AbstractContextManager[object]]


def _without(list_name: str, condition: legality.Condition) -> AbstractContextManager[object]:
    others = [each for each in getattr(legality, list_name) if each is not condition]
    return patch.object(legality, list_name, others)


def _always(owner: object, name: str, answer: object) -> Mutation:
    return partial(patch.object, owner, name, lambda *_: answer)


@contextmanager
def _in_both(first: object, second: object, name: str, answer: object) -> Iterator[None]:
    with _always(first, name, answer)(), _always(second, name, answer)():
        yield


def _is_second_output(op: ir.Operation, number: int) -> bool:
    return op.name == "linalg.generic" and number > op.attributes["operandSegmentSizes"][0]


MUTATIONS: dict[str, Mutation] = {
    **{
        condition.__name__: partial(_without, name, condition)
        for name in ("ON_THE_BUFFERS", "ON_THE_OUTCOME")
        for condition in getattr(legality, name)
    },
    "sizes_are_read_where_they_agree": _always(legality, "_size_readers", ()),
    "stale_reads": _always(interference._Simulation, "_check_read", None),
    "order_within_one_op": _always(interference._Simulation, "_check_one_op", None),
    "parallel_iterations": _always(interference._Simulation, "_check_races", None),
    "home_is_alive": _always(interference._Simulation, "_check_alive", None),
    "overlapping_arguments": _always(overlap.Overlaps, "at_call", {}),
    "caller_sees_reference": _always(result_plans, "_sees_reference", False),
    "caller_sees_layout": _always(result_plans, "_sees_layout", False),
    "join_takes_the_buffer": _always(join_plans._AliasSet, "_is_moved", True),
    "copy_is_unread": partial(_in_both, decide, waste, "chance_of_being_read", Overlap.NEVER),
    "delayed_source_is_unchanged": _always(delays, "_stays_the_same", True),
    "asserts_guard": _always(function_model.Model, "stop_between", None),
    "allocation_stays_guarded": _always(dependence, "_is_tied", False),
    "callee_gets_repeated_elements": _always(function_model.Model, "repeats", False),
    "indices_wrap": partial(patch.object, symbolic.Symbols, "unless_wrapping", lambda _, e: e),
    "sizes_make_sense_unguarded": _always(symbolic, "_may_give_nonsense", False),
    "threads_share_memory": _always(completion, "_expose_shared_memory", None),
    "llvm_is_promised_alignment": partial(
        _in_both, read_calls, scanner, "promised_alignment", (None, 1)
    ),
    "stored_result_outlives_the_call": _always(result_plans, "_must_outlive_call", False),
    "tasks_outlive_their_block": _always(plan_frees, "ends_in_its_region", True),
    "view_stays_within_its_type": _always(temporaries, "_stays_within_its_type", True),
    "masks_hide_from_folding": _always(fences, "is_masked_transfer", False),
    "packs_keep_their_padding": _always(fences, "is_padded_pack", False),
    "fusion_repeats_no_update": _always(to_linalg, "updates_elements", False),
    "fusion_keeps_reading_outputs": _always(to_linalg, "reads_its_outputs", False),
    "fusion_moves_no_load": _always(to_linalg, "_only_computes", True),
    "fusion_keeps_outputs": _always(to_linalg, "_states_what_it_keeps", True),
    "partial_writes_keep_the_rest": partial(
        patch.object, one_shot, "protect_writes", lambda *_: []
    ),
    "parallel_source_is_read_first": _always(partial_writes, "_read_before_any_write", None),
    "written_to_buffer_is_a_copy": _always(boundaries, "_may_be_written", False),
    "tiles_are_independent": _always(tiles, "_are_independent", True),
    "tile_is_freed": _always(tiles, "_would_leak", False),
    "tile_takes_a_plain_buffer": _always(tiles, "_takes_a_plain_buffer", True),
    "copy_nest_is_rectangular": _always(copy_nests, "_is_rectangular", True),
    "copy_nest_keeps_the_order": _always(copy_nests, "_walk_alike", True),
    "copy_nest_stands_alone": _always(copy_nests, "_risk_from_other_work", Overlap.NEVER),
    "copy_nest_has_no_gaps": partial(patch.object, copy_nests, "pairwise", lambda _: ()),
    "extent_is_the_same_throughout": _always(interference, "is_the_same_throughout", True),
    "carried_size_never_grows": _always(join_bounds, "_never_grows", True),
    "carried_buffer_takes_a_corner": _always(join_bounds, "_takes", True),
    "relayed_source_is_unchanged": _always(waste, "_risk_of_skipping", Overlap.NEVER),
    "dropped_output_feeds_nothing": partial(
        patch.object, waste, "can_drop_output", _is_second_output
    ),
    "iterations_have_their_own_parts": _always(workspace_plans, "_iteration_number", 0),
    "work_lasts_until_its_wait": _always(read_concurrency, "_last_until", None),
    "threads_of_a_team_meet": _always(read_concurrency, "_blur_shared_accesses", None),
    "token_is_our_own": _always(read_concurrency, "has_foreign_token", False),
    "dma_waits_for_all_elements": _always(waits, "_count_of", 0),
    "distinct_objects_stay_distinct": partial(
        _in_both, scanner, drop_promises, "constrains_placement", False
    ),
    "output_stays_behind_its_input": _always(close_plans, "least_lead", 0),
    "unknown_op_may_take_a_lock": _always(recorder, "gets_only_scalars", True),
    "wrapped_buffer_is_read_first": _always(wrapped_buffers._Uses, "snapshot_places", {}),
}
