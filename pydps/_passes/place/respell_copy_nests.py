"""Spells a nest of loops that only copies as a copy, if copy removal will then take that out.

Any other nest stays as it is, since its author may have a back end for loops alone.
"""

from mlir import ir

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.subsets import Span
from pydps._analysis.ops.marks import DEAD
from pydps._analysis.placement.copy_nests import CopyNest, Window, find_copy_nests
from pydps._analysis.placement.decide import decide
from pydps._analysis.placement.splits import splits_that_help
from pydps._mlir.building import Builder
from pydps._mlir.layouts import window_attributes
from pydps._mlir.ops import address_of
from pydps._passes.edits.annotate import annotate
from pydps._passes.edits.emitter import Emitter
from pydps._passes.edits.marker import Marker
from pydps._passes.run import Changed, Run


def respell_copy_nests(run: Run) -> Changed:
    models = [plan.context.model for plan in run.settled_plans]
    found = [(model, nests) for model in models if (nests := list(find_copy_nests(model)))]
    changed = [model.function for model, nests in found if _respell(run, model, nests)]
    if found:
        run.program.forget_models(())  # The trial has left symbols for values that are gone.
    return changed


def _respell(run: Run, model: Model, nests: list[CopyNest]) -> bool:
    """Put a copy beside each nest, see whether it would stay, and erase the one or the other."""
    copies = []
    for loop, source, target in nests:
        builder = Builder.before(annotate(loop.op, DEAD))
        copies.append(builder.copy(_view_of(builder, source), _view_of(builder, target)))
    trial = run.program.scan(model.function)
    trial.overlaps, trial.repeating = model.overlaps, model.repeating
    plan = decide(trial, run.options)
    going_later = {} if plan.changes_anything else splits_that_help(plan)
    kept = {copy.node.address for copy, _ in plan.kept if copy.node not in going_later}
    stays = [address_of(copy) in kept for copy in copies]
    marker = Marker()
    for nest, copy, is_kept in zip(nests, copies, stays, strict=True):
        del nest.loop.op.attributes[DEAD]
        marker.erase(copy if is_kept else nest.loop.op)
    marker.sweep()
    return not all(stays)


def _view_of(builder: Builder, window: Window) -> ir.Value:
    view, box = window
    if box == [Span(0, size) for size in view.shape] and 1 not in view.shape:
        return view.value
    assert view.layout is not None
    starts, sizes = [span.start for span in box], [span.size for span in box]
    steps = [1 if span.size == 1 else span.step for span in box]
    known_starts, known_sizes = (
        [n if isinstance(n, int) else None for n in p] for p in (starts, sizes)
    )
    long = [axis for axis, size in enumerate(sizes) if size != 1]
    type_ = view.layout.sliced(known_starts, known_sizes, steps, long).as_type(view.value.type)
    dynamic = Emitter(builder).values(n for n in (*starts, *sizes) if not isinstance(n, int))
    attributes = window_attributes(known_starts, known_sizes, steps)
    return builder.value("memref.subview", [view.value, *dynamic], type_, **attributes)
