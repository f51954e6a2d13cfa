"""Decides the address comparisons with which MLIR's deallocation pipeline guards its frees.

    %differ = arith.cmpi ne, %address_of_a, %address_of_b
    scf.if %differ { memref.dealloc %base_of_a }          =>    memref.dealloc %a

That pipeline cannot tell that a call returns a new buffer. Left in, it would keep both in place.
"""

from mlir import ir

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.storage import Kind, Storage
from pydps._analysis.ops.effects import ADDRESS_OF
from pydps._mlir.building import Builder
from pydps._mlir.ops import blocks_of, defining_op, ops_in
from pydps._passes.edits.marker import erase_unused, is_pure
from pydps._passes.run import Changed, Run

_METADATA = "memref.extract_strided_metadata"
_EQUAL, _NOT_EQUAL = 0, 1
_MAX_DEPTH = 16


def decide_free_guards(run: Run) -> Changed:
    return [function for function, model in run.program.models.items() if _decide(model)]


def _decide(model: Model) -> int:
    """Returns how many guards have gone."""
    frees = (free for storage in model.storages for free in storage.frees if not free.through)
    guards = [node.op for free in frees if (node := free.node.scope.construct.node)]
    decided = [(op, _truth(model, op.operands[0], 0)) for op in guards if _only_frees(op)]
    decided = [(guard, truth) for guard, truth in decided if truth is not None]
    leftovers = []
    for guard, truth in decided:
        freed = ops_in(blocks_of(guard)[0])[0].operands[0]
        if truth:
            Builder.before(guard).dealloc(_behind_base(freed))
        leftovers += [freed, guard.operands[0]]
        guard.erase()
    erase_unused(leftovers, lambda op: is_pure(op) or op.name in (ADDRESS_OF, _METADATA))
    return len(decided)


def _only_frees(op: ir.Operation) -> bool:
    names = [[inner.name for inner in ops_in(block)] for block in blocks_of(op)]
    return bool(op.name == "scf.if" and names == [["memref.dealloc", "scf.yield"]])


def _truth(model: Model, condition: ir.Value, depth: int) -> bool | None:
    op = defining_op(condition)
    if op is None or depth > _MAX_DEPTH:
        return None
    if op.name == "arith.cmpi" and op.attributes["predicate"].value in (_EQUAL, _NOT_EQUAL):
        left, right = (_addressed(model, value) for value in op.operands)
        if left and right and left is not right and (left.is_local or right.is_local):
            return bool(op.attributes["predicate"].value == _NOT_EQUAL)
    elif op.name == "arith.constant" and depth:
        return bool(op.attributes["value"].value)
    elif op.name in ("arith.andi", "arith.ori", "arith.xori"):
        first, second = (_truth(model, value, depth + 1) for value in op.operands)
        if first is not None and second is not None:
            results = {"andi": first and second, "ori": first or second, "xori": first != second}
            return results[op.name.removeprefix("arith.")]
    return None


def _addressed(model: Model, address: ir.Value) -> Storage | None:
    op = defining_op(address)
    if op is None or op.name != ADDRESS_OF:
        return None
    storage = model.views[_behind_base(op.operands[0])].storage
    return None if storage.kind is Kind.ALIAS else storage


def _behind_base(buffer: ir.Value) -> ir.Value:
    op = defining_op(buffer)
    return op.operands[0] if op is not None and op.name == _METADATA else buffer
