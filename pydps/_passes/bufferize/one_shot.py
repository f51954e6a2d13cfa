"""From tensors to buffers, with a fresh buffer for every write.

No buffer changes once the op that made it has run. So a tensor can be read anywhere, however often
and however late a region runs, and nothing here has to know what is safe to do in place. Copy
removal finds that out, with the same proofs as for any other copy.

One-Shot Bufferize, with its analysis off, only spells each tensor op on buffers.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from mlir import ir

from pydps._analysis.model.call_graph import Function, ops_outside_functions
from pydps._analysis.ops.annotations import (
    GETS_BUFFERS,
    INTRODUCED,
    LEFT_ON_TENSORS,
    REFERENCE,
    STARTS_WRITE,
)
from pydps._analysis.ops.forms import Forms
from pydps._analysis.ops.tensor_values import TO_BUFFER, TO_TENSOR
from pydps._mlir.building import integer, replace_op
from pydps._mlir.joins import all_joins
from pydps._mlir.ops import attributes_of, blocks_of, is_buffer, is_used, nested_ops
from pydps._mlir.scripts import Script
from pydps._mlir.transform import run_script
from pydps._passes.bufferize.boundaries import Boundaries, convert_declaration
from pydps._passes.bufferize.partial_writes import protect_writes
from pydps._passes.edits.annotate import annotate, annotate_join, promise_free
from pydps._passes.edits.marker import erase_unused, is_pure
from pydps._passes.lower.global_tensors import refuse_globals_left
from pydps._passes.run import Run

_WRAPPERS = (TO_TENSOR, TO_BUFFER)


def bufferize(run: Run) -> bool:
    program = run.program
    functions = [function for function in program.defined if function.has(GETS_BUFFERS)]
    declarations = [f for f in program.functions if f.has(GETS_BUFFERS) and not f.has_body]
    for declaration in declarations:
        convert_declaration(declaration)
    if not functions:
        return bool(declarations)
    refuse_globals_left(run)
    boundaries, users_allocations = Boundaries(program), set()
    fences = protect_writes(ops_outside_functions(run.module), Forms([]))
    for function in functions:
        ops = program.ops_of(function)
        users_allocations |= {op.result for op in ops if op.name == "memref.alloc"}
        joins = all_joins(ops)
        for join in joins:
            # Afterwards nothing else tells the user's joins of buffers from those of tensors.
            if is_buffer(join.receivers[0].type):
                annotate_join(join, REFERENCE)
        forms = Forms(joins)
        if not function.has(LEFT_ON_TENSORS):
            fences += protect_writes(ops, forms)
        boundaries.convert(function, ops, joins, forms)
    hidden = [f for f in program.defined if f.has(LEFT_ON_TENSORS) or not f.has(GETS_BUFFERS)]
    with _bodies_hidden(hidden), _variables_hidden(run.module):
        run_script(Script("one_shot"), run.module)
    for fence in fences:
        replace_op(fence, fence.operands[0])
    boundaries.resolve()
    for function in functions:
        _tidy(function, users_allocations)
    return True


@contextmanager
def _bodies_hidden(functions: list[Function]) -> Iterator[None]:
    """Make these functions pass for declarations, since One-Shot runs on whole modules."""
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
    """Hide mutable globals from One-Shot, which would use one for an equal constant."""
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


def _tidy(function: Function, users_allocations: set[ir.Value]) -> None:
    """Erase what bufferization made and does not use, and take charge of its allocations."""

    ops = nested_ops(function.op)
    new = {op.result for op in ops if op.name == "memref.alloc"} - users_allocations
    for buffer in new:
        promise_free(buffer)
        _align_for_its_elements(buffer, function)
    for op in ops:
        if op.name == "memref.copy" and op.operands[1] in new and INTRODUCED not in op.attributes:
            annotate(op, STARTS_WRITE)

    def is_erasable(op: ir.Operation) -> bool:
        name = op.name
        return op.result in new if name == "memref.alloc" else name in _WRAPPERS or is_pure(op)

    erase_unused(
        (op.result for op in ops if is_erasable(op) and not is_used(op.result)), is_erasable
    )


def _align_for_its_elements(buffer: ir.Value, function: Function) -> None:
    """Raise the 64 bytes of alignment that One-Shot gives, if a long vector needs more."""
    allocation = buffer.owner.operation
    needed = function.data_layout.needed_alignment(buffer.type.element_type)
    if needed > getattr(allocation.attributes.get("alignment"), "value", needed):
        allocation.attributes["alignment"] = integer(needed)
