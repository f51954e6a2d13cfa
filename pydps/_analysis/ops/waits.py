"""Finds the op in its own block that waits for a task, a GPU op or a DMA."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cmp_to_key

from mlir import ir

from pydps._analysis.ops.marks import ALLOCATIONS
from pydps._analysis.ops.task_ends import (
    TOKEN_MAKERS,
    chained_handles,
    handles_of,
    is_handle,
    is_wait,
)
from pydps._mlir.ops import address_of, constant_of, defining_op, is_buffer, uses_of

DMA_STARTS = ("affine.dma_start", "memref.dma_start")
DMA_WAITS = ("affine.dma_wait", "memref.dma_wait")


def wait_for_token(op: ir.Operation) -> ir.Operation | None:
    """The first op of its block that waits for a token of `op`, or for work that follows it."""
    users = (
        user for handle in chained_handles(handles_of(op), op.block) for user, _ in uses_of(handle)
    )
    waits = [user for user in users if user.block == op.block and is_wait(user)]
    return min(waits, key=_IN_BLOCK_ORDER, default=None)


def has_foreign_token(op: ir.Operation) -> bool:
    """Whether `op` waits for work that this function did not start."""
    makers = (defining_op(value) for value in op.operands if is_handle(value))
    return not all(maker is not None and maker.name.startswith(TOKEN_MAKERS) for maker in makers)


def dma_waits(tag: ir.Value) -> dict[int, ir.Operation]:
    """The wait for each DMA that signals `tag`, by its address. Empty unless all are paired.

    A wait cannot tell whose signal it gets. So the tag must be the function's own, and each of its
    elements must see starts and waits in turn, within one block and with no nested ones between.
    """
    maker = defining_op(tag)
    uses = [(op, n) for op, n in uses_of(tag) if op.name != "memref.dealloc"]
    if maker is None or maker.name not in ALLOCATIONS or not all(_is_tag(*use) for use in uses):
        return {}
    turns: dict[Hashable, list[ir.Operation]] = defaultdict(list)
    for op, number in uses:
        turns[_element_of(op, number), op.block].append(op)
    holders = {
        (_element_of(op, n), address_of(each)): each for op, n in uses for each in _holders_of(op)
    }
    for (element, _), holder in holders.items():
        turns.get((element, holder.block), []).append(holder)
    elements = {_element_of(*use) for use in uses}
    if len(elements) > 1 and not all(isinstance(n, int) for each in elements for n in each):
        return {}
    waits = {}
    for ops in turns.values():
        ops.sort(key=_IN_BLOCK_ORDER)
        pending = iter(ops)
        for start in (op for op in pending if not len(op.regions)):
            wait = next(pending, None)
            is_pair = wait is not None and start.name in DMA_STARTS and wait.name in DMA_WAITS
            if not is_pair or _count_of(start) != _count_of(wait):
                return {}
            waits[address_of(start)] = wait
    return waits


def _holders_of(op: ir.Operation) -> Iterator[ir.Operation]:
    while (op := op.parent.operation).name != "func.func":
        yield op


def tag_number(dma: ir.Operation) -> int:
    return max(number for number, value in enumerate(dma.operands) if is_buffer(value.type))


def _is_tag(op: ir.Operation, number: int) -> bool:
    return op.name in (*DMA_STARTS, *DMA_WAITS) and number == tag_number(op)


def _element_of(dma: ir.Operation, number: int) -> tuple[Hashable, ...]:
    """The indices into the tag: numbers where they are constant, and else what gives them."""
    after_tag = list(dma.operands)[number + 1 :]
    if "tag_map" not in dma.attributes:
        return tuple(map(_number_or_value, after_tag[: dma.operands[number].type.rank]))
    map_ = dma.attributes["tag_map"].value
    if all(isinstance(index, ir.AffineConstantExpr) for index in map_.results):
        return tuple(index.value for index in map_.results)
    return (str(map_), *after_tag[: map_.n_inputs])


def _count_of(dma: ir.Operation) -> Hashable:
    """How many elements it moves, or waits for."""
    if dma.name in DMA_WAITS:
        return _number_or_value(dma.operands[-1])
    tag = tag_number(dma)
    is_affine = "tag_map" in dma.attributes
    return _number_or_value(
        dma.operands[tag + 1 + dma.attributes["tag_map"].value.n_inputs if is_affine else tag - 1]
    )


def _number_or_value(value: ir.Value) -> Hashable:
    return value if (number := constant_of(value)) is None else number


def _compare(left: ir.Operation, right: ir.Operation) -> int:
    return -1 if left.is_before_in_block(right) else 1


_IN_BLOCK_ORDER = cmp_to_key(_compare)
