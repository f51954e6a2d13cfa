"""Spells what a nest of loops only copies as a copy, if copy removal will then take that out.

Any other nest stays as it is, since its author may have a back end for loops alone.
"""

from itertools import chain

from mlir import ir

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.subsets import Span
from pydps._analysis.ops.effects import only_computes
from pydps._analysis.ops.marks import DEAD
from pydps._analysis.placement.copy_nests import CopyNest, Window, find_copy_nests
from pydps._analysis.placement.decide import decide
from pydps._analysis.placement.splits import splits_that_help
from pydps._analysis.placement.waste import find_waste
from pydps._mlir.building import Builder
from pydps._mlir.layouts import window_attributes
from pydps._mlir.ops import address_of, body, ops_in
from pydps._passes.edits.annotate import annotate
from pydps._passes.edits.emitter import Emitter
from pydps._passes.edits.marker import Marker
from pydps._passes.run import Changed, Run


def respell_copy_nests(run: Run) -> Changed:
    models = run.program.models.values()
    found = [
        (model, nests) for model in models if (nests := list(find_copy_nests(model, run.options)))
    ]
    changed = [model.function for model, nests in found if _respell(run, model, nests)]
    if found:
        run.program.forget_models(())  # The trial has left symbols for values that are gone.
    return changed


def _respell(run: Run, model: Model, nests: list[CopyNest]) -> bool:
    """Put a copy before each nest, see whether it would stay, and erase the one or the other."""
    copies = [None if nest.changes_nothing else _copy_before(nest) for nest in nests]
    moves = [annotate(node.op, DEAD) for nest in nests for node in (nest.load, nest.store)]
    kept = _copies_that_would_stay(run, model)
    for op in moves:
        del op.attributes[DEAD]
    marker, going = Marker(), []
    for nest, copy in zip(nests, copies, strict=True):
        if copy is not None and address_of(copy) in kept:
            marker.erase(copy)
            continue
        going.append(nest)
        run.journal.note_assumption(model.function, nest.store if nest.risk else None)
        marker.erase(nest.store.op)
        marker.release(nest.load.op.result)
        marker.erase(nest.load.op)
    loops = {loop for nest in going for loop in nest.loops}
    for loop in sorted(loops, key=lambda loop: -loop.position):
        if not len(loop.op.results) and all(map(only_computes, ops_in(body(loop.op))[:-1])):
            marker.erase(loop.op)
    marker.sweep()
    return bool(going)


def _copy_before(nest: CopyNest) -> ir.Operation:
    builder = Builder.before(nest.loops[0].op)
    return builder.copy(_view_of(builder, nest.source), _view_of(builder, nest.target))


def _copies_that_would_stay(run: Run, model: Model) -> set[int]:
    trial = run.program.scan(model.function)
    trial.overlaps, trial.repeating = model.overlaps, model.repeating
    plan = decide(trial, run.options)
    kept = {copy.node for copy, _ in plan.kept}
    if not plan.changes_anything:
        waste = find_waste(plan)
        kept -= {copy.node for copy in chain(waste.gone_copies, *waste.relays)}
        kept -= splits_that_help(plan).keys()
    return {node.address for node in kept}


def _view_of(builder: Builder, window: Window) -> ir.Value:
    view, box, _ = window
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
