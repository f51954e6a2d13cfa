"""Annotates each function with what it needs in order to get onto buffers."""

from collections.abc import Iterable

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._analysis.ops.annotations import (
    ELEMENTWISE,
    GETS_BUFFERS,
    LEFT_ON_TENSORS,
    ON_TENSORS,
    TOSA,
)
from pydps._analysis.ops.bufferizable import fits_a_memref, is_bufferizable
from pydps._analysis.ops.tensor_values import TO_BUFFER, TO_TENSOR
from pydps._mlir.joins import BRANCHES
from pydps._mlir.ops import blocks_of, defining_op, is_tensor, terminator_of
from pydps._passes.edits.annotate import annotate
from pydps._passes.run import Run


def survey_functions(run: Run) -> bool:
    functions = run.journal.functions = run.program.defined
    for function in functions:
        _survey(run, function)
    for declaration in filter(_is_declared_on_tensors, run.program.functions):
        annotate(declaration.op, GETS_BUFFERS)
    converted = set(filter(_has_signature_to_convert, run.program.functions))
    for function in functions:
        if function.has(ON_TENSORS) or converted & {function, *function.callees.values()}:
            annotate(function.op, GETS_BUFFERS)
    return True


def _has_signature_to_convert(function: Function) -> bool:
    type_ = function.signature.type
    has_tensors = any(map(is_tensor, (*type_.inputs, *type_.results)))
    return has_tensors and not function.keeps_its_tensors


def _is_declared_on_tensors(function: Function) -> bool:
    """Whether it has no body, and tensors for all of which there are buffers."""
    type_ = function.signature.type
    tensors = list(filter(is_tensor, (*type_.inputs, *type_.results)))
    is_ranked = all(each.has_rank for each in tensors if each in list(type_.results))
    is_plain = not (function.has_body or function.is_address_taken)
    return is_plain and bool(tensors) and is_ranked and all(map(fits_a_memref, tensors))


def _survey(run: Run, function: Function) -> None:
    ops = run.program.ops_of(function)
    made = [(op.name, type_) for op in ops for r in op.results if is_tensor(type_ := r.type)]
    if (obstacle := _obstacle(function, {type_ for _, type_ in made})) is not None:
        annotate(function.op, LEFT_ON_TENSORS)
        run.journal.note("left-on-tensors", function, type=obstacle)
    elif (made or _takes_tensors(function)) and any(map(_has_work_for_one_shot, ops)):
        annotate(function.op, ON_TENSORS)
        makers = {name for name, _ in made} - {"arith.constant"}
        for step, dialects in ((TOSA, "tosa."), (ELEMENTWISE, ("arith.", "math."))):
            if any(name.startswith(dialects) for name in makers):
                annotate(function.op, step)


def _takes_tensors(function: Function) -> bool:
    return any(is_tensor(each.type) for block in blocks_of(function.op) for each in block.arguments)


def obstacle_in(function: Function, ops: Iterable[ir.Operation]) -> ir.Type | None:
    return _obstacle(
        function, {type_ for op in ops for type_ in op.results.types if is_tensor(type_)}
    )


def _obstacle(function: Function, made: set[ir.Type]) -> ir.Type | None:
    """A tensor that no memref can stand for: sparse or quantized, or unranked where one is made."""
    blocks, type_ = blocks_of(function.op), function.signature.type
    results = list(filter(is_tensor, type_.results))
    joined = [each.type for block in blocks[1:] for each in block.arguments if is_tensor(each.type)]
    tensors = {*made, *results, *joined, *filter(is_tensor, type_.inputs)}
    obstacles = [each for each in (*results, *joined) if not each.has_rank]
    obstacles += [each for each in tensors if not fits_a_memref(each)]
    if function.is_address_taken:
        obstacles += results  # Nobody would free a buffer that is returned as a tensor.
    if any(len(end.successors) and end.name not in BRANCHES for end in map(terminator_of, blocks)):
        obstacles += joined
    return min(obstacles, key=str, default=None)


def _has_work_for_one_shot(op: ir.Operation) -> bool:
    if op.name == TO_BUFFER:
        source = defining_op(op.operands[0])
        return source is not None and source.name == TO_TENSOR
    values = (*op.operands, *op.results)
    return op.name != TO_TENSOR and is_bufferizable(op) and any(is_tensor(v.type) for v in values)
