"""From tensors to buffers, with a fresh buffer for every write.

No buffer changes once the op that made it has run. So a tensor can be read anywhere, however often
and however late a region runs, and nothing here has to know what is safe to do in place. Copy
removal finds that out, with the same proofs as for any other copy.

One-Shot Bufferize, with its analysis off, only spells each tensor op on buffers.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from mlir import ir

from pydps._analysis.functions import Function, ops_outside_functions
from pydps._analysis.ledger import Ledger
from pydps._analysis.program import Program
from pydps._mlir.joins import all_joins
from pydps._mlir.ops import (
    address_of,
    attributes_of,
    blocks_of,
    defining_op,
    integer,
    is_buffer,
    is_used,
    nested_ops,
)
from pydps._mlir.scripts import Script
from pydps._mlir.transform import run_script
from pydps._stages.bufferize.boundaries import Boundaries, find_freed_tensors
from pydps._stages.bufferize.forms import Forms
from pydps._stages.bufferize.global_tensors import refuse_globals_left
from pydps._stages.bufferize.respellings import respell
from pydps._stages.bufferize.writes import protect_writes
from pydps._stages.buffers import new_tag
from pydps._stages.marks import is_pure
from pydps._stages.survey import TO_BUFFER, TO_TENSOR, Survey
from pydps._stages.tensors.unshare import unshare_starts


def bufferize(program: Program, surveys: Mapping[Function, Survey]) -> None:
    functions = [function for function, found in surveys.items() if found.needs_bufferizing]
    if not functions:
        return
    refuse_globals_left(program)
    ledger, boundaries = program.ledger, Boundaries(program.ledger)
    screens = protect_writes(ops_outside_functions(program.module), Forms([]))
    users_allocations = set()
    for function in (function for group in reversed(program.groups) for function in group):
        find_freed_tensors(function)
    for function in functions:
        function.was_bufferized = True
        if not function.is_left_on_tensors:
            respell(nested_ops(function.op))
            unshare_starts(function.op)
        ops = nested_ops(function.op)
        users_allocations |= {op.result for op in ops if op.name == "memref.alloc"}
        joins = all_joins(ops)
        # Afterwards nothing else tells the user's joins of buffers from those of tensors.
        references = [join.receivers[0] for join in joins if is_buffer(join.receivers[0].type)]
        ledger.reference_tags += [new_tag(ledger, receiver) for receiver in references]
        forms = Forms(joins)
        if not function.is_left_on_tensors:
            screens += protect_writes(ops, forms)
        boundaries.convert(function, ops, joins, forms)
    spelled = {function for function in functions if not function.is_left_on_tensors}
    hidden = [f for f, found in surveys.items() if found.has_tensors and f not in spelled]
    with _bodies_hidden(hidden), _variables_hidden(program.module):
        run_script(Script("one_shot"), program.module)
    program.find_new_symbols()  # Constants have become globals.
    for op in screens:
        op.result.replace_all_uses_with(op.operands[0])
        op.erase()
    boundaries.resolve()
    for function in functions:
        _tidy(ledger, function, users_allocations)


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


@contextmanager
def _variables_hidden(module: ir.Operation) -> Iterator[None]:
    """For a constant, One-Shot takes any global of its value and alignment, even a variable."""
    variables = [
        (op, op.attributes["alignment"])
        for op in ops_outside_functions(module)
        if op.name == "memref.global"
        and "alignment" in op.attributes
        and "constant" not in op.attributes
    ]
    for op, _ in variables:
        del op.attributes["alignment"]
    yield
    for op, alignment in variables:
        op.attributes["alignment"] = alignment


def _tidy(ledger: Ledger, function: Function, users_allocations: set[ir.Value]) -> None:
    """Erase what bufferization made and does not use, and take charge of its allocations."""
    for op in reversed(nested_ops(function.op)):
        name = op.name
        is_new_allocation = name == "memref.alloc" and op.result not in users_allocations
        if is_new_allocation or name in (TO_TENSOR, TO_BUFFER) or is_pure(op):
            if not is_used(op.result):
                ledger.introduced.discard(address_of(op))
                op.erase()
            elif is_new_allocation:
                ledger.owed_frees.add(op.result)
                _align_for_its_elements(op, function)
        elif name == "memref.copy" and _fills_new_allocation(op, users_allocations):
            ledger.fresh_copies |= {address_of(op)} - ledger.introduced


def _align_for_its_elements(allocation: ir.Operation, function: Function) -> None:
    """One-Shot gives each allocation 64 bytes of alignment, but a long vector needs more."""
    needed = function.data_layout.needed_alignment(allocation.result.type.element_type)
    if needed > getattr(allocation.attributes.get("alignment"), "value", needed):
        allocation.attributes["alignment"] = integer(needed)


def _fills_new_allocation(copy: ir.Operation, users_allocations: set[ir.Value]) -> bool:
    maker = defining_op(copy.operands[1])
    is_allocation = maker is not None and maker.name == "memref.alloc"
    return is_allocation and copy.operands[1] not in users_allocations
