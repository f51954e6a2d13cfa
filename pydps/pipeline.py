"""The passes, in order. This module is not part of the public interface.

Transform scripts bring the program onto buffers. Python then proves where each allocation may
live, and marks it. PDLL patterns, applied by the transform interpreter, do the rewriting.
"""

from collections.abc import Callable
from operator import attrgetter

from pydps._errors import InternalError
from pydps._options import ALLOC_TO_ARG, COPY_REMOVAL, Options
from pydps._passes.bookkeeping import (
    apply_marks,
    drop_annotations,
    drop_stale_marks,
    record_input,
    record_kept_copies,
    record_output,
    record_tensors_left,
    scan_functions,
    verify,
)
from pydps._passes.bufferize.one_shot import bufferize
from pydps._passes.bufferize.respellings import respell_tensor_ops
from pydps._passes.frees.plan_frees import plan_frees
from pydps._passes.lower.affine_operands import settle_affine_operands
from pydps._passes.lower.global_tensors import lower_global_tensors, lower_variables
from pydps._passes.lower.masked_writes import unmask_writes
from pydps._passes.lower.ownership import assign_ownership
from pydps._passes.lower.shapes import fix_shapes
from pydps._passes.lower.survey import survey_functions
from pydps._passes.lower.temporaries import respell_temporaries
from pydps._passes.lower.to_linalg import fuse_for_speed, lower_to_linalg
from pydps._passes.lower.wrapped_buffers import settle_wrapped_buffers
from pydps._passes.out_params.add_out_params import add_out_params
from pydps._passes.out_params.extern_out_params import add_extern_out_params
from pydps._passes.out_params.free_guards import decide_free_guards
from pydps._passes.place.drop_promises import drop_promises
from pydps._passes.place.place_allocations import place_allocations
from pydps._passes.place.remove_waste import drop_unused_constants, remove_waste
from pydps._passes.place.resolve_joins import release_owners, resolve_joins
from pydps._passes.place.respell_copy_nests import respell_copy_nests
from pydps._passes.place.scratch_arguments import narrow_scratch_arguments
from pydps._passes.place.shrink_to_tiles import shrink_to_tiles
from pydps._passes.place.split_live_ranges import split_for_placement, split_for_workspace
from pydps._passes.run import Changes, Pass, Run
from pydps._passes.schedule.early_ops import move_early_ops
from pydps._passes.tensor_dps.add_destinations import add_tensor_destinations
from pydps._passes.tensor_dps.expose_destinations import expose_destinations
from pydps._passes.tensor_dps.protect_arguments import protect_arguments
from pydps._passes.user.user_patterns import apply_late_patterns, apply_user_patterns
from pydps._passes.user.user_transforms import apply_user_transforms
from pydps._passes.workspace.add_workspaces import add_workspaces
from pydps._passes.workspace.delay_initializers import delay_initializers


def _schedule(run: Run) -> bool:
    # Imported here, so that only a run that schedules pays for loading the search.
    from pydps._passes.schedule.choose import schedule

    return schedule(run)


def _always(options: Options) -> bool:
    return True


def _with_out_params(options: Options) -> bool:
    return not options.is_on_tensors and ALLOC_TO_ARG in options.patterns


def _with_copy_removal(options: Options) -> bool:
    return not options.is_on_tensors and COPY_REMOVAL in options.patterns


def _on_final_buffers(options: Options) -> bool:
    return options.emit in ("memref", "schedule")


_on_tensors, _with_workspace = attrgetter("is_on_tensors"), attrgetter("workspace")

# Unless it says otherwise, a pass is wanted on buffers alone, and may change `Changes.OPS`.
BEFORE = (
    Pass("fix shapes", fix_shapes, Changes.ANYTHING, attrgetter("shape")),
    Pass("user transforms", apply_user_transforms, Changes.ANYTHING, attrgetter("transform")),
    Pass("drop stale marks", drop_stale_marks, Changes.ANYTHING, _always),
    Pass("user patterns", apply_user_patterns, Changes.ANYTHING, attrgetter("pdll")),
    Pass("schedule", _schedule, Changes.ANYTHING, attrgetter("is_scheduled")),
    Pass("drop tags", drop_stale_marks, Changes.ANYTHING, attrgetter("is_scheduled")),
    Pass("move early ops", move_early_ops, is_wanted=_always),
    Pass("lower variables", lower_variables, Changes.ANYTHING, _always),
    Pass("lower globals", lower_global_tensors, Changes.ANYTHING),
    Pass("respell temporaries", respell_temporaries),
    Pass("survey", survey_functions, Changes.ANNOTATIONS, _always),
    Pass("unmask writes", unmask_writes),
    Pass("assign ownership", assign_ownership, Changes.ANNOTATIONS),
    Pass("settle wrapped buffers", settle_wrapped_buffers),
    Pass("lower", lower_to_linalg, Changes.ANYTHING, _always),
    Pass("fuse for speed", fuse_for_speed, Changes.ANYTHING, attrgetter("for_speed")),
    Pass("expose destinations", expose_destinations, Changes.ANYTHING, _on_tensors),
    Pass("tensor destinations", add_tensor_destinations, Changes.ANYTHING, _on_tensors),
    Pass("protect arguments", protect_arguments, is_wanted=_on_tensors),
    Pass("respell tensor ops", respell_tensor_ops, Changes.ANYTHING),
    Pass("bufferize", bufferize, Changes.ANYTHING),
    Pass("late user patterns", apply_late_patterns, Changes.ANYTHING, attrgetter("pdll_late")),
    Pass("record tensors left", record_tensors_left),
    Pass("record input", record_input),
    Pass(
        "extern out-params",
        add_extern_out_params,
        Changes.ANYTHING,
        attrgetter("extern_out_params"),
    ),
)
# After any pass that changes the IR the loop starts again, so each sees those above it settled.
LOOP = (
    Pass("scan", scan_functions),
    Pass("decide free guards", decide_free_guards),
    Pass("add out-params", add_out_params, is_wanted=_with_out_params, once=True),
    Pass("drop promises", drop_promises),
    Pass("resolve joins", resolve_joins),
    Pass("respell copy nests", respell_copy_nests, is_wanted=_with_copy_removal),
    Pass("place allocations", place_allocations),
    Pass("remove waste", remove_waste),
    Pass("split for placement", split_for_placement),
    Pass("shrink to tiles", shrink_to_tiles),
    Pass("release owners", release_owners),
    # A size may have become provable. If a second run would find that, this one must.
    Pass("add late out-params", add_out_params, is_wanted=_with_out_params),
    Pass("narrow scratch arguments", narrow_scratch_arguments),
    Pass("split for workspace", split_for_workspace, is_wanted=_with_workspace, once=True),
    Pass("delay initializers", delay_initializers, is_wanted=_with_workspace, once=True),
)
AFTER = (
    Pass("record kept copies", record_kept_copies),
    Pass("plan workspace", add_workspaces, is_wanted=_with_workspace),
    Pass("record output", record_output),
    Pass("plan frees", plan_frees),
    Pass("apply patterns", apply_marks, Changes.ANYTHING, _on_final_buffers),
    Pass(
        "settle affine operands",
        settle_affine_operands,
        is_wanted=_on_final_buffers,
    ),
    Pass("drop unused constants", drop_unused_constants, Changes.ANYTHING),
    Pass("drop annotations", drop_annotations, is_wanted=_always),
    Pass("verify", verify, is_wanted=_always),
)
_MAX_ROUNDS = 2000


def run_pipeline(take_turn: Callable[[Pass], bool], last: str | None = None) -> None:
    """`take_turn` runs a pass if it is due, and says whether it changed the IR."""
    for each in BEFORE:
        take_turn(each)
    rounds = 0
    while changer := next(filter(take_turn, LOOP), None):
        if (rounds := rounds + 1) == _MAX_ROUNDS:
            raise InternalError(
                f"error: the pass '{changer.name}' did not settle in {rounds} rounds"
            )
    for each in AFTER:
        take_turn(each)
        if each.name == last:
            return
