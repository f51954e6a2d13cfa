"""Allocates a tile in place of a temporary that is used only a tile at a time.

%all = memref.alloc()
scf.for                            =>    scf.for
  %t = memref.subview %all[%i]             %t = memref.alloc()
  fill %t; use %t                          fill %t; use %t
"""

from mlir import ir

from pydps._analysis.model.storage import Storage
from pydps._analysis.ops.annotations import needs_free
from pydps._analysis.ops.tensor_values import dynamic_dims
from pydps._analysis.placement.tiles import Tile, tiles_of
from pydps._mlir.building import Builder
from pydps._passes.edits.annotate import promise_free
from pydps._passes.edits.emitter import Emitter
from pydps._passes.edits.marker import Marker
from pydps._passes.edits.new_buffers import new_buffer, substitute
from pydps._passes.run import Changed, Run


def shrink_to_tiles(run: Run) -> Changed:
    changed = []
    for model in (plan.context.model for plan in run.settled_plans):
        found = [
            (s, tiles) for s in model.temporaries() if (tiles := tiles_of(model, s, run.options))
        ]
        marker = Marker()
        for storage, tiles in found:
            for tile in tiles:
                _allocate(marker, storage, tile)
        for storage, _ in found:
            marker.drop_allocation(storage)
        marker.sweep()
        changed += [model.function] if found else []
    return changed


def _allocate(marker: Marker, storage: Storage, tile: Tile) -> None:
    first = tile.first
    builder = Builder(ir.InsertionPoint(first.place.op), storage.view.value.location)
    sizes = Emitter(builder).values(first.shape[axis] for axis in dynamic_dims(first.value.type))
    buffer = new_buffer(builder, first.value.type, sizes, storage.alignment)
    if storage.frees or needs_free(storage.view.value):
        promise_free(buffer)
    for view in tile.views:
        has_succeeded = substitute(marker, builder, view, buffer)
        assert has_succeeded
