"""From tensors to buffers, with One-Shot Bufferize for everything inside a function."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from mlir import ir

from pydps._analysis.functions import Function
from pydps._analysis.ledger import Ledger
from pydps._analysis.program import Program
from pydps._mlir.joins import block_joins, joins_of
from pydps._mlir.ops import (
    Builder,
    address_of,
    attributes_of,
    blocks_of,
    is_buffer,
    is_tensor,
    is_used,
    nested_ops,
    uses_of,
)
from pydps._mlir.scripts import Script
from pydps._mlir.transform import run_script
from pydps._options import COPY_REMOVAL
from pydps._stages.boundaries import Boundaries
from pydps._stages.buffers import new_tag, snapshot
from pydps._stages.marks import is_pure
from pydps._stages.one_shot_cost import analysis_is_too_slow, relies_on_analysis
from pydps._stages.one_shot_faults import analysis_is_unsound, work_around_faults
from pydps._stages.pads import decompose_pad
from pydps._stages.survey import TO_BUFFER, TO_TENSOR, Survey, is_bufferizable
from pydps._stages.tensor_ops_left import protect_operands
from pydps._stages.tensors.unshare import unshare_starts

_BORROWED_RESTRICT = "pydps.borrowed_restrict"


def bufferize(program: Program, surveys: Mapping[Function, Survey]) -> None:
    functions = [function for function, found in surveys.items() if found.has_tensors]
    if not any(_has_work(function, surveys[function]) for function in functions):
        return
    ledger, boundaries = program.ledger, Boundaries(program.ledger)
    users_allocations, screens, late_reads = set(), [], []
    can_remove_copies = COPY_REMOVAL in program.options.patterns
    skips_analysis = needs_analysis = False
    for function in functions:
        function.was_bufferized = True
        if not function.is_left_on_tensors:
            has_pads = surveys[function].has_pads or surveys[function].has_tosa
            ops = nested_ops(function.op) if has_pads else []
            for pad in reversed([op for op in ops if op.name == "tensor.pad"]):
                decompose_pad(pad)
            unshare_starts(function.op)
        ops = nested_ops(function.op)
        users_allocations |= {op.result for op in ops if op.name == "memref.alloc"}
        _tag_references(ledger, ops)
        skips_analysis |= analysis_is_unsound(ops) or (
            can_remove_copies and analysis_is_too_slow(ops)
        )
        needs_analysis = needs_analysis or any(map(relies_on_analysis, ops))
        unrestricted = [
            op for op in ops if op.name == TO_TENSOR and "restrict" not in op.attributes
        ]
        if not function.is_left_on_tensors:
            screens += work_around_faults(function, ops)
            late_reads += protect_operands(function, ops)
        boundaries.convert(function, ops)
        for op in () if function.is_left_on_tensors else unrestricted:
            _make_restrict(ledger, op)
    with _bodies_hidden([function for function in functions if function.is_left_on_tensors]):
        # One-Shot would rewrite a nested module without analyzing it, so inner ones go first.
        modules = {address_of(f.op.parent): f.op.parent.operation for f in reversed(functions)}
        for module in modules.values():
            run_script(
                Script("one_shot", copy_before_write=skips_analysis and not needs_analysis), module
            )
    program.find_new_symbols()  # Constants have become globals.
    boundaries.resolve()
    for op in screens:
        op.result.replace_all_uses_with(op.operands[0])
    for op in screens + late_reads:
        op.erase()
    for function in functions:
        _tidy(ledger, function, users_allocations)


def _has_work(function: Function, found: Survey) -> bool:
    signature = function.op.attributes["function_type"].value
    has_tensors = any(map(is_tensor, (*signature.inputs, *signature.results)))
    is_converted = has_tensors and not function.has_fixed_signature
    return is_converted or (found.has_bufferizable_ops and not function.is_left_on_tensors)


def _tag_references(ledger: Ledger, ops: list[ir.Operation]) -> None:
    """Afterwards nothing else tells the user's joins of buffers from those of tensors."""
    joins = [
        join
        for op in ops
        if op.name.startswith(("scf.", "affine.", "memref.alloca_"))
        for join in joins_of(op)
    ]
    for op in ops:
        if op.name in ("func.func", "scf.execute_region") and len(blocks := blocks_of(op)) > 1:
            joins += block_joins(blocks)
    for join in joins:
        if is_buffer((receiver := join.receivers[0]).type):
            ledger.reference_tags.append(new_tag(ledger, receiver))


def _make_restrict(ledger: Ledger, op: ir.Operation) -> None:
    """One-Shot takes only `restrict` tensors, and another name for this buffer may be written."""
    unit, buffer = ir.UnitAttr.get(), op.operands[0]
    users = [(user, number) for user, number in uses_of(op.result) if is_bufferizable(user)]
    op.attributes["restrict"] = op.attributes[_BORROWED_RESTRICT] = unit
    if users and buffer.type.has_rank:
        builder = Builder.before(op)
        copy = snapshot(ledger, builder, buffer, buffer.type)
        tensor = builder.value(TO_TENSOR, [copy], op.result.type, restrict=unit)
        for user, number in users:
            user.operands[number] = tensor


@contextmanager
def _bodies_hidden(functions: list[Function]) -> Iterator[None]:
    """One-Shot runs on whole modules, so these pass for declarations meanwhile."""
    shelves = []
    for function in functions:
        op, shelf = function.op, ir.Operation.create("scf.execute_region", regions=1, ip=False)
        shelves.append((op, shelf, attributes_of(op)))
        for block in blocks_of(op):
            block.append_to(shelf.regions[0])
        op.attributes["sym_visibility"] = ir.StringAttr.get("private")
        if "arg_attrs" in op.attributes:
            del op.attributes["arg_attrs"]
    yield
    for op, shelf, attributes in shelves:
        for block in blocks_of(shelf):
            block.append_to(op.regions[0])
        del op.attributes["sym_visibility"]
        for name, attribute in attributes.items():
            op.attributes[name] = attribute


def _tidy(ledger: Ledger, function: Function, users_allocations: set[ir.Value]) -> None:
    """Erase what bufferization made and does not use, and take charge of its allocations."""
    for op in reversed(nested_ops(function.op)):
        name = op.name
        is_new_allocation = name == "memref.alloc" and op.result not in users_allocations
        if name == TO_TENSOR and _BORROWED_RESTRICT in op.attributes:
            del op.attributes["restrict"], op.attributes[_BORROWED_RESTRICT]
        if is_new_allocation or name in (TO_TENSOR, TO_BUFFER) or is_pure(op):
            if not is_used(op.result):
                ledger.introduced.discard(address_of(op))
                op.erase()
            elif is_new_allocation:
                ledger.owed_frees.add(op.result)
