"""The ops that give a constant another value than they would compute at run time."""

from mlir import ir

from pydps._graphs import post_order
from pydps._mlir.ops import argument_number, defining_op, is_tensor

# MLIR's folders call libm, and its lowerings compute `exp(x) - 1` and `log(1 + x)`.
_INEXACT = ("math.expm1", "math.log1p")
NEVER_FOLDED = "math.fma"
# Their result is no constant while an operand is none.
_STRICT = (
    "arith.addf", "arith.divf", "arith.extf", "arith.mulf", "arith.negf", "arith.subf",
    "arith.truncf", "math.",
)  # fmt: skip


def has_inexact_folder(op: ir.Operation) -> bool:
    """Not if the operand is a constant already: any lowering folds that."""
    if op.name not in _INEXACT:
        return False
    maker = defining_op(op.operands[0])
    return maker is None or maker.name != "arith.constant"


def may_fold_inexactly(op: ir.Operation) -> bool:
    """Whether its scalar operand is not known to vary with an argument or an element."""
    if not has_inexact_folder(op) or is_tensor(op.result.type):
        return False
    return not any(map(_is_variable, post_order([op.operands[0]], _strict_operands)))


def _strict_operands(value: ir.Value) -> list[ir.Value]:
    op = defining_op(value)
    return list(op.operands) if op is not None and op.name.startswith(_STRICT) else []


def _is_variable(value: ir.Value) -> bool:
    if (maker := defining_op(value)) is not None:
        return bool(maker.name == NEVER_FOLDED)
    owner = value.owner.owner.operation
    if owner.name.startswith("linalg."):
        return isinstance(owner.operands[argument_number(value)].type, ir.ShapedType)
    return bool(owner.name == "func.func")
