"""Tells from its uses alone whether a function may write an argument."""

from mlir import ir

from pydps._check.symbols import Function

_READERS = frozenset(
    ("affine.load", "affine.vector_load", "bufferization.clone", "func.return", "memref.dim",
     "memref.load", "memref.rank", "vector.load", "vector.transfer_read")
)  # fmt: skip
_VIEWS = frozenset(
    ("arith.select", "memref.assume_alignment", "memref.cast", "memref.collapse_shape",
     "memref.expand_shape", "memref.extract_strided_metadata", "memref.reinterpret_cast",
     "memref.reshape", "memref.subview", "memref.transpose", "memref.view", "vector.type_cast")
)  # fmt: skip


def may_write(functions: dict[str, Function], function: Function, position: int) -> bool:
    """Whether the function may write the argument. A use counts unless it is known only to read."""
    pending, seen = [function.arguments[position]], set()
    while pending:
        value = pending.pop()
        if value in seen or not isinstance(value.type, ir.MemRefType | ir.UnrankedMemRefType):
            continue
        seen.add(value)
        for use in value.uses:
            op, operand = use.owner.operation, use.operand_number
            if op.name in _VIEWS:
                pending.extend(op.results)
            elif op.name == "memref.distinct_objects":
                pending.append(op.results[operand])
            elif op.name == "func.call":
                callee = functions.get(function.scope + op.attributes["callee"].value)
                if callee is None:
                    return True
                pending.extend([callee.arguments[operand], *op.results])
            elif not _only_reads(op, operand):
                return True
    return False


def _only_reads(op: ir.Operation, operand: int) -> bool:
    if op.name.startswith("linalg.") and "operandSegmentSizes" in op.attributes:
        return bool(operand < op.attributes["operandSegmentSizes"][0])
    if op.name.startswith("linalg.") or op.name == "memref.copy":
        outputs = len(op.operands) // 2 if op.name == "linalg.reduce" else 1
        return operand < len(op.operands) - outputs
    if op.name in ("affine.dma_start", "memref.dma_start"):
        return operand == 0
    if op.name == "bufferization.to_tensor":
        return "writable" not in op.attributes
    return op.name in _READERS
