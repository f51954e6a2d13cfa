"""Puts temporaries in the arguments that `--donate ARG` has given up."""

from mlir import ir

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.storage import Storage
from pydps._analysis.placement.close_plans import at_an_offset, holds_bytes, least_alignment
from pydps._analysis.placement.view_paths import retyping
from pydps._analysis.placement.workspace_plans import Packing
from pydps._analysis.queries.lifetimes import estimated_bytes
from pydps._mlir.building import Builder
from pydps._mlir.layouts import Layout, window_attributes
from pydps._passes.edits.marker import Marker
from pydps._passes.edits.signatures import write_signature
from pydps._passes.run import Run


def place_in_arguments(run: Run, model: Model, packing: Packing) -> None:
    function, marker = model.function, Marker()
    for storage, lender in packing.lent.items():
        allocation, offset = storage.view.value, packing.nominal_offsets[storage]
        builder = Builder.before(allocation.owner.operation)
        if holds_bytes(lender):
            flat = _reinterpreted(builder, lender, Layout.identity([estimated_bytes(lender.view)]))
            sizes = allocation.owner.operands
            view = builder.value(
                "memref.view", [flat, builder.index(offset), *sizes], allocation.type
            )
        else:
            width = function.data_layout.size(allocation.type.element_type) or 1
            layout = at_an_offset(storage, offset // width)
            view = _reinterpreted(builder, lender, layout)
            for each, new in retyping(storage.view, layout).changes[1:]:
                each.value.set_type(new.as_type(each.value.type))
        needed = least_alignment(model, storage)
        if needed > function.data_layout.given_alignment(lender.view.value.type.element_type):
            assert isinstance(lender.key, int)
            write_signature(function.op, function.signature.with_alignment(lender.key, needed))
        marker.drop_frees(storage)
        marker.place(marker.give_type(allocation, view.type), view)
        marker.recheck([view])
        run.journal.note("assumes-no-overlap", function)
    marker.sweep()


def _reinterpreted(builder: Builder, argument: Storage, layout: Layout) -> ir.Value:
    value = argument.view.value
    window = window_attributes([layout.offset], layout.shape, layout.strides)
    return builder.value("memref.reinterpret_cast", [value], layout.as_type(value.type), **window)
