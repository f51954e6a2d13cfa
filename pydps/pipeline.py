"""The passes, in order. This module is not part of the public interface.

Transform scripts bring the program onto buffers. Python then proves where each allocation may
live, and marks it. PDLL patterns, applied by the transform interpreter, do the rewriting.
"""

from collections.abc import Callable

from pydps._errors import InternalError
from pydps._options import ALLOC_TO_ARG, Options
from pydps._passes.bookkeeping import (
    apply_marks,
    drop_annotations,
    drop_stale_marks,
    record_input,
    record_kept_copies,
    record_output,
    scan_functions,
    verify,
)
from pydps._passes.bufferize.one_shot import bufferize
from pydps._passes.bufferize.respellings import respell_tensor_ops
from pydps._passes.frees.plan_frees import plan_frees
from pydps._passes.lower.global_tensors import lower_global_tensors
from pydps._passes.lower.masked_writes import unmask_writes
from pydps._passes.lower.ownership import assign_ownership
from pydps._passes.lower.survey import survey_functions
from pydps._passes.lower.temporaries import respell_temporaries
from pydps._passes.lower.to_linalg import lower_to_linalg
from pydps._passes.lower.user_patterns import apply_user_patterns
from pydps._passes.lower.wrapped_buffers import settle_wrapped_buffers
from pydps._passes.out_params.add_out_params import add_out_params
from pydps._passes.out_params.free_guards import decide_free_guards
from pydps._passes.place.place_allocations import place_allocations
from pydps._passes.place.remove_waste import remove_waste
from pydps._passes.place.resolve_joins import release_owners, resolve_joins
from pydps._passes.place.scratch_arguments import narrow_scratch_arguments
from pydps._passes.place.split_live_ranges import split_for_placement, split_for_workspace
from pydps._passes.run import Changes, Pass
from pydps._passes.tensor_dps.add_destinations import add_tensor_destinations
from pydps._passes.tensor_dps.expose_destinations import expose_destinations
from pydps._passes.tensor_dps.protect_arguments import protect_arguments
from pydps._passes.workspace.add_workspaces import add_workspaces
from pydps._passes.workspace.delay_initializers import delay_initializers


def _always(options: Options) -> bool:
    return True


def _on_tensors(options: Options) -> bool:
    return options.emit == "tensor"


def _on_buffers(options: Options) -> bool:
    return options.emit != "tensor"


def _with_out_params(options: Options) -> bool:
    return _on_buffers(options) and ALLOC_TO_ARG in options.patterns


def _with_workspace(options: Options) -> bool:
    return options.workspace


BEFORE = (
    Pass("drop stale marks", drop_stale_marks, _always, Changes.ANYTHING),
    Pass("user patterns", apply_user_patterns, lambda options: options.pdll, Changes.ANYTHING),
    Pass("lower globals", lower_global_tensors, _on_buffers, Changes.ANYTHING),
    Pass("respell temporaries", respell_temporaries, _on_buffers),
    Pass("survey", survey_functions, _always, Changes.ANNOTATIONS),
    Pass("unmask writes", unmask_writes, _on_buffers),
    Pass("assign ownership", assign_ownership, _on_buffers, Changes.ANNOTATIONS),
    Pass("settle wrapped buffers", settle_wrapped_buffers, _on_buffers),
    Pass("lower", lower_to_linalg, _always, Changes.ANYTHING),
    Pass("expose destinations", expose_destinations, _on_tensors, Changes.ANYTHING),
    Pass("tensor destinations", add_tensor_destinations, _on_tensors, Changes.ANYTHING),
    Pass("protect arguments", protect_arguments, _on_tensors),
    Pass("respell tensor ops", respell_tensor_ops, _on_buffers, Changes.ANYTHING),
    Pass("bufferize", bufferize, _on_buffers, Changes.ANYTHING),
    Pass("record input", record_input, _on_buffers),
)
# After any pass that changes the IR the loop starts again, so each sees those above it settled.
LOOP = (
    Pass("scan", scan_functions, _on_buffers),
    Pass("decide free guards", decide_free_guards, _on_buffers),
    Pass("add out-params", add_out_params, _with_out_params, once=True),
    Pass("resolve joins", resolve_joins, _on_buffers),
    Pass("place allocations", place_allocations, _on_buffers),
    Pass("remove waste", remove_waste, _on_buffers),
    Pass("split for placement", split_for_placement, _on_buffers),
    Pass("release owners", release_owners, _on_buffers),
    # A size may have become provable. If a second run would find that, this one must.
    Pass("add late out-params", add_out_params, _with_out_params),
    Pass("narrow scratch arguments", narrow_scratch_arguments, _on_buffers),
    Pass("split for workspace", split_for_workspace, _with_workspace, once=True),
    Pass("delay initializers", delay_initializers, _with_workspace, once=True),
)
AFTER = (
    Pass("record kept copies", record_kept_copies, _on_buffers),
    Pass("plan workspace", add_workspaces, _with_workspace),
    Pass("record output", record_output, _on_buffers),
    Pass("plan frees", plan_frees, _on_buffers),
    Pass("apply patterns", apply_marks, lambda options: options.emit == "memref", Changes.ANYTHING),
    Pass("drop annotations", drop_annotations, _always),
    Pass("verify", verify, _always),
)
_MAX_ROUNDS = 2000


def run_pipeline(take_turn: Callable[[Pass], bool]) -> None:
    """`take_turn` runs a pass if it is due, and says whether it changed the IR."""
    for each in BEFORE:
        take_turn(each)
    if all(any(map(take_turn, LOOP)) for _ in range(_MAX_ROUNDS)):
        raise InternalError(f"error: the rewrites did not settle in {_MAX_ROUNDS} rounds")
    for each in AFTER:
        take_turn(each)
