"""Turns `ml_program` globals and TOSA variables into buffers, by `global_tensors.pdll.j2`."""

from collections.abc import Iterator

from mlir import ir

from pydps._analysis.model.call_graph import ops_outside_functions, symbols_named_by
from pydps._analysis.ops.annotations import RESPELL
from pydps._analysis.ops.bufferizable import fits_a_memref
from pydps._mlir.building import Builder
from pydps._mlir.layouts import plain_type
from pydps._mlir.ops import body, enclosing, is_tensor, modules_in, nested_ops, ops_in
from pydps._mlir.scripts import Script
from pydps._mlir.transform import run_script
from pydps._passes.edits.annotate import annotate
from pydps._passes.run import Run

_ACCESSES = ("ml_program.global_load", "ml_program.global_load_const", "ml_program.global_store")
_USERS = (*_ACCESSES, "ml_program.global_load_graph", "ml_program.global_store_graph")


def lower_variables(run: Run) -> bool:
    if has_variables := any(op.name == "tosa.variable" for op in ops_outside_functions(run.module)):
        run_script(Script("lower_variables"), run.module)
    return has_variables


def lower_global_tensors(run: Run) -> bool:
    """Lower each global, unless its size is open or an op that is not lowered names it."""
    module = run.module
    types = {pair for table in modules_in(module) for pair in _mark_accesses(table, module)}
    if types:
        run_script(Script("lower_globals", global_types=tuple(sorted(types))), module)
    return bool(types)


def refuse_globals_left(run: Run) -> None:
    """Raise an error for a global that is left, since One-Shot would drop its stores."""
    for op in ops_outside_functions(run.module):
        if op.name == "ml_program.global" and is_tensor(op.attributes["type"].value):
            message = (
                "this global cannot become a buffer; that takes a static shape, and only "
                "global_load and global_store ops of its own module"
            )
            raise run.error(op, message)


def _mark_accesses(table: ir.Operation, module: ir.Operation) -> Iterator[tuple[str, str]]:
    """Declare buffers for the globals of one symbol table. Yields their old and new types."""
    declarations = [op for op in ops_in(body(table)) if op.name == "ml_program.global"]
    if not declarations:
        return
    accesses = [
        op
        for op in nested_ops(table)
        if _is_plain_access(op) and enclosing(op, "builtin.module") == table
    ]
    others = [op for op in nested_ops(module) if op.name in _USERS and not _is_plain_access(op)]
    named = {name for op in others for name in symbols_named_by(op)}
    lowered = set()
    for op in declarations:
        name, type_ = op.attributes["sym_name"].value, op.attributes["type"].value
        if name not in named and _has_fixed_size(type_):
            lowered.add(name)
            yield str(type_), str(plain_type(type_))
            _declare_buffer(op)
    for op in accesses:
        if op.attributes["global"].value in lowered:
            annotate(op, RESPELL)


def _is_plain_access(op: ir.Operation) -> bool:
    return op.name in _ACCESSES and isinstance(op.attributes["global"], ir.FlatSymbolRefAttr)


def _has_fixed_size(type_: ir.Type) -> bool:
    is_ranked = isinstance(type_, ir.RankedTensorType)
    return bool(is_ranked and type_.has_static_shape and fits_a_memref(type_))


def _declare_buffer(declaration: ir.Operation) -> None:
    old = declaration.attributes
    new = {name: old[name] for name in ("sym_name", "sym_visibility") if name in old}
    new["type"] = ir.TypeAttr.get(plain_type(old["type"].value))
    if "is_mutable" not in old:
        new["constant"] = ir.UnitAttr.get()
    if "value" not in old:
        new["initial_value"] = ir.UnitAttr.get()
    elif not _is_external(old["value"]):
        new["initial_value"] = old["value"]
    Builder.before(declaration).op("memref.global", attributes=new)
    declaration.erase()


def _is_external(value: ir.Attribute) -> bool:
    # Printing weights would take long, and the bindings have no class for `#ml_program.extern`.
    return type(value) is ir.Attribute and str(value).startswith("#ml_program.extern")
