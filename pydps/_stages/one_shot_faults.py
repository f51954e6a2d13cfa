"""Rewrites around what One-Shot Bufferize in MLIR 22 would get wrong, refuse or abort on."""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from pydps._analysis.functions import Function
from pydps._analysis.graphs import components, post_order
from pydps._mlir.joins import CHOICES, joins_of
from pydps._mlir.ops import Builder, after, blocks_of, defining_op, is_used, terminator_of
from pydps._stages.survey import TO_TENSOR
from pydps._stages.tensors.links import MATERIALIZE, VIEW_OPS, origin_of
from pydps._stages.tensors.ops import is_empty_tensor, is_ranked_tensor


def work_around_faults(function: Function, ops: Sequence[ir.Operation]) -> list[ir.Operation]:
    """Returns placeholders. After bufferization each gives way to its operand."""
    placeholders: list[ir.Operation] = []
    for op in ops:
        name = op.name
        if name == "linalg.generic":
            # It would give the output a new buffer, without the elements that the op leaves alone.
            placeholders += map(_screen, partial_outputs(op))
        elif name == "vector.transfer_write" and _only_seems_to_write_all(op):
            op.operands[1] = tensor_copy(Builder.before(op), op.operands[1])
        elif name == "ml_program.global_store":
            # It takes the stored value for written and not read.
            op.operands[0] = tensor_copy(Builder.before(op), op.operands[0])
        elif name == "ml_program.global_load":
            # It would read the global where the value is used, after any store in between.
            copy = tensor_copy(Builder(after(op), op.location), op.result)
            op.result.replace_all_uses_except(copy, copy.owner.operation)
        elif name == MATERIALIZE and len(op.results) and _is_read_only(function, op.operands[1]):
            op.operands[1] = _empty_like(Builder.before(op), op.operands[1])
        elif name in ("scf.yield", "scf.condition") and op.parent.name in ("scf.for", "scf.while"):
            # It would write to a loop's result, even if that is a constant from inside the loop.
            for number, value in enumerate(op.operands):
                if is_ranked_tensor(value) and _may_be_a_constant(value):
                    op.operands[number] = tensor_copy(Builder.before(op), value)
        elif name == "scf.yield" and op.parent.name == "scf.index_switch":
            # It does not see that a switch's result shares a buffer with what a case yields.
            for number, value in enumerate(op.operands):
                if is_ranked_tensor(value):
                    op.operands[number] = tensor_copy(Builder.before(op), value)
        elif name in ("func.func", "scf.execute_region"):
            # It aborts when it compares slices at an offset that is the argument of a block.
            arguments = [value for block in blocks_of(op)[1:] for value in block.arguments]
            placeholders += [_screen(a) for a in arguments if isinstance(a.type, ir.IndexType)]
    return placeholders


def analysis_is_unsound(ops: Sequence[ir.Operation]) -> bool:
    """It overlooks that a loop of blocks repeats the ops inside an `scf` op."""
    names = ("func.func", "scf.execute_region")
    graphs = [blocks for op in ops if op.name in names and len(blocks := blocks_of(op)) > 1]
    if not graphs or not any(op.name.startswith(("scf.", "affine.yield")) for op in ops):
        return False
    return any(
        len(cycle) > 1 or cycle[0] in _successors(cycle[0])
        for blocks in graphs
        for cycle in components(blocks, _successors)
    )


def _successors(block: ir.Block) -> list[ir.Block]:
    return list(terminator_of(block).successors)


def partial_outputs(generic: ir.Operation) -> list[ir.Value]:
    """The body's unused arguments for outputs of which it writes, say, only the diagonal."""
    maps, found = generic.attributes["indexing_maps"], []
    for number in range(len(maps) - len(generic.results), len(maps)):
        if not maps[number].value.is_projected_permutation:
            element = generic.regions[0].blocks[0].arguments[number]
            if not (is_used(element) or is_empty_tensor(generic.operands[number])):
                found.append(element)
    return found


def tensor_copy(builder: Builder, tensor: ir.Value) -> ir.Value:
    segments = {"operandSegmentSizes": ir.DenseI32ArrayAttr.get([0, 1, 0])}
    return builder.value("bufferization.alloc_tensor", [tensor], tensor.type, **segments)


def _empty_like(builder: Builder, tensor: ir.Value) -> ir.Value:
    return builder.value("tensor.empty", builder.dynamic_sizes(tensor), tensor.type)


def _screen(argument: ir.Value) -> ir.Operation:
    builder = Builder(ir.InsertionPoint.at_block_begin(argument.owner), argument.location)
    screen = builder.placeholder(argument.type, argument)
    argument.replace_all_uses_except(screen.result, screen)
    return screen


def _is_read_only(function: Function, tensor: ir.Value) -> bool:
    """To One-Shot every argument is. A result reaches one by a copy that goes later."""
    origin = origin_of(tensor)
    op = defining_op(origin)
    return origin in function.arguments if op is None else _makes_read_only(op)


def _may_be_a_constant(tensor: ir.Value) -> bool:
    def sources(value: ir.Value) -> list[ir.Value]:
        op = defining_op(value)
        if op is None:
            return []
        if op.name in VIEW_OPS or op.name == "arith.select":
            return [operand for operand in op.operands if is_ranked_tensor(operand)]
        joins = joins_of(op) if op.name in CHOICES else []
        return [edge.value for join in joins if value in join.receivers for edge in join.edges]

    makers = (defining_op(value) for value in post_order([tensor], sources))
    return any(op is not None and _makes_read_only(op) for op in makers)


def _makes_read_only(op: ir.Operation) -> bool:
    is_lent = "restrict" in op.attributes and "writable" in op.attributes
    return bool(op.name == "arith.constant" or (op.name == TO_TENSOR and not is_lent))


def _only_seems_to_write_all(write: ir.Operation) -> bool:
    """MLIR compares the leading sizes of the vector and the tensor, whatever the map says."""
    if not len(write.results) or write.parent.name == "vector.mask":
        return False
    vector, target = write.operands[0].type, write.result.type
    return (
        write.attributes["permutation_map"].value != ir.AffineMap.get_identity(target.rank)
        and target.has_static_shape
        and all(room <= size for room, size in zip(target.shape, vector.shape, strict=False))
    )
