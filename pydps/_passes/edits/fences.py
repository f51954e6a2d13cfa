"""Keeps MLIR's greedy rewrites away from the ops that they would get wrong."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import prod

from mlir import ir

from pydps._analysis.ops.chains import is_structured, viewed
from pydps._analysis.ops.inexact_folders import NEVER_FOLDED, has_inexact_folder
from pydps._analysis.ops.tensor_values import RESHAPE_OPS
from pydps._mlir.building import Builder, after, replace_op
from pydps._mlir.indexing import indexing_maps
from pydps._mlir.ops import (
    DYNAMIC,
    body,
    defining_op,
    enclosing,
    is_tensor,
    is_used,
    nested_ops,
    outermost,
    reassociation_of,
    shape_of,
    terminator_of,
    uses_of,
)

_FENCE = "pydps.fence"


@contextmanager
def fenced(
    module: ir.Operation,
    ops: Iterable[ir.Operation],
    accumulating: Iterable[ir.Operation] = (),
    uses: Iterable[tuple[ir.Operation, int]] = (),
) -> Iterator[None]:
    """While this lasts, no pattern can see what `ops` take, or who made what they give.

    Nor can it fold away what the body of an `accumulating` op does with its old outputs, or
    see who made the operands in `uses`.
    """
    is_fenced = False
    for op, number in uses:
        is_fenced = True
        op.operands[number] = _fence(Builder.before(op), op.operands[number]).result
    for op in accumulating:
        is_fenced = True
        block = op.regions[0].blocks[0]
        end, outputs = terminator_of(block), list(block.arguments)[-len(op.results) :]
        for number, (output, result) in enumerate(zip(outputs, op.results, strict=True)):
            if is_used(output) and is_used(result):
                end.operands[number] = _fence(
                    Builder.before(end), end.operands[number], output
                ).result
    for op in ops:
        is_fenced = True
        whole = outermost(op)
        for number, value in enumerate(op.operands):
            if isinstance(value.type, ir.ShapedType):
                op.operands[number] = _fence(Builder.before(whole), value).result
        for result in whole.results:
            fence = _fence(Builder(after(whole), op.location), result)
            result.replace_all_uses_except(fence.result, fence)
    yield
    for fence in [op for op in nested_ops(module) if _FENCE in op.attributes] if is_fenced else ():
        value, users = fence.operands[0], _users_of(fence)
        is_constant = (maker := defining_op(value)) is not None and maker.name == "arith.constant"
        if is_constant and any(map(has_inexact_folder, users)):
            value = _as_a_variable(Builder.before(fence), value)
        replace_op(fence, value)


def _as_a_variable(builder: Builder, constant: ir.Value) -> ir.Value:
    """`x * 1 - 0` is `x`, and no later pass can tell."""
    type_, numbers = constant.type, []
    for number in (1.0, -0.0):
        value = ir.FloatAttr.get(getattr(type_, "element_type", type_), number)
        if isinstance(type_, ir.ShapedType):
            value = ir.DenseElementsAttr.get_splat(type_, value)
        numbers.append(builder.value("arith.constant", [], type_, value=value))
    return builder.value(NEVER_FOLDED, [constant, *numbers], type_)


def _fence(builder: Builder, value: ir.Value, *kept: ir.Value) -> ir.Operation:
    # With one operand it would fold away.
    fence = builder.placeholder(value.type, value, value, *kept)
    fence.attributes[_FENCE] = ir.UnitAttr.get()
    return fence


def is_folded_wrongly(op: ir.Operation) -> bool:
    """Any greedy rewrite folds, and so does a conversion, for the ops that it does not know."""
    return is_masked_transfer(op) or is_padded_pack(op)


def inexactly_folded_uses(ops: Iterable[ir.Operation]) -> list[tuple[ir.Operation, int]]:
    """The operands that must not become constants."""
    return [(op, 0) for op in ops if has_inexact_folder(op)]


def is_padded_pack(op: ir.Operation) -> bool:
    """MLIR folds the pack of a splat to a splat, unless it can see that the padding differs."""
    return op.name == "linalg.pack" and bool(op.attributes["operandSegmentSizes"][2])


def is_masked_transfer(op: ir.Operation) -> bool:
    """Whether `op` reads or writes a tensor under a mask, which MLIR's folder would ignore."""
    if op.name not in ("vector.transfer_read", "vector.transfer_write"):
        return False
    has_mask = op.attributes["operandSegmentSizes"][3] or op.parent.name == "vector.mask"
    return bool(has_mask) and any(is_tensor(value.type) for value in op.operands)


def merges_dynamic_sizes(op: ir.Operation) -> bool:
    """Whether `op` collapses two dynamic sizes. Fusion's inverse of it could not be lowered."""
    if op.name != "tensor.collapse_shape":
        return False
    shape = op.operands[0].type.shape
    groups = ([shape[axis] for axis in group] for group in reassociation_of(op))
    return any(sizes.count(DYNAMIC) > 1 for sizes in groups)


def dynamic_pad_uses(ops: Iterable[ir.Operation]) -> list[tuple[ir.Operation, int]]:
    """Fusion would move an expansion above the pad, without the ops that give its sizes."""
    pads = (op for op in ops if op.name == "tensor.pad" and not op.result.type.has_static_shape)
    return [
        (user, n) for pad in pads for user, n in uses_of(pad.result) if user.name != "tensor.dim"
    ]


def has_dynamic_tiles(op: ir.Operation) -> bool:
    """Whether `op` packs or unpacks by a dynamic tile size. MLIR aborts as it folds a cast in."""
    is_tiled = op.name in ("linalg.pack", "linalg.unpack")
    return is_tiled and DYNAMIC in list(op.attributes["static_inner_tiles"])


def is_better_outside_a_loop(op: ir.Operation) -> bool:
    """Whether a loop uses the result of this generic, and would gain nothing by computing it.

    Fusion would repeat an assert in each iteration, or keep a larger tensor in the result's place.
    """
    if op.name != "linalg.generic" or len(op.results) != 1:
        return False
    users = _users_of(op)
    for user in users:
        users += _users_of(user) if user.name in RESHAPE_OPS else []
    if not any(user.block != op.block and enclosing(user, "scf.for") for user in users):
        return False
    sources = [viewed(each) for each in list(op.operands)[:-1] if is_tensor(each.type)]
    made = [each for each in sources if (m := defining_op(each)) and m.name != "arith.constant"]
    has_assert = any(inner.name == "cf.assert" for inner in nested_ops(op))
    return has_assert or any(_elements(each) >= _elements(op.result) for each in made)


def reread_inputs(op: ir.Operation) -> Iterator[tuple[ir.Operation, int]]:
    """The uses by which `op` reads an element many times. Fusion would compute it as often."""
    maps = indexing_maps(op) if is_structured(op) and len(op.results) else None
    for number, entry in enumerate(list(maps or ())[: -len(op.results)]):
        if not entry.value.is_permutation and _is_computed(op.operands[number]):
            yield op, number


def _is_computed(value: ir.Value) -> bool:
    """Whether an op's arithmetic leads to it, through any views, transposes and broadcasts."""
    while (maker := defining_op(viewed(value))) is not None and is_structured(maker):
        if len(body(maker).operations) > 1:
            return True
        value = maker.operands[0]
    return False


def _users_of(op: ir.Operation) -> list[ir.Operation]:
    return [user for user, _ in uses_of(op.result)]


def _elements(tensor: ir.Value) -> int:
    return prod(size for size in shape_of(tensor.type) if size != DYNAMIC)


def reads_its_outputs(op: ir.Operation) -> bool:
    if op.name != "linalg.generic" or not len(op.results):
        return False
    return any(map(is_used, list(op.regions[0].blocks[0].arguments)[-len(op.results) :]))


def updates_elements(op: ir.Operation) -> bool:
    """Whether `op` is elementwise and reads its output, so that fusion could update it twice."""
    return reads_its_outputs(op) and all(
        "parallel" in str(kind) for kind in op.attributes["iterator_types"]
    )
