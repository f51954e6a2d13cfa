"""Keeps fixed sizes from the TOSA ops that MLIR would then fold, with another result.

As it lowers static ops, it takes `x * 0` for 0, and `x + 0` or a reduction of one element for `x`.
On floats that loses a NaN, an infinity or the sign of a zero.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from mlir import ir

from pydps._analysis.ops.annotations import OLD_TYPES
from pydps._mlir.building import Builder
from pydps._mlir.ops import defining_op, is_tensor, nested_ops, uses_of
from pydps._passes.edits.annotate import annotate
from pydps._passes.lower.static_types import cast_operand

_ARITHMETIC = ("tosa.add", "tosa.mul", "tosa.sub")
_REDUCTIONS = ("tosa.reduce_max", "tosa.reduce_min", "tosa.reduce_product", "tosa.reduce_sum")
_KEEPING_ZEROS = ("tosa.cast", "tosa.reshape", "tosa.reverse", "tosa.slice", "tosa.transpose")


@contextmanager
def no_new_tosa_folds(function: ir.Operation) -> Iterator[None]:
    """Afterwards such ops have their old types, and see no constant that the sizes have made."""
    old_constants = {op.attributes["value"] for op in _float_constants(function)}
    for op in filter(_has_ranked_floats, nested_ops(function)):
        types = ir.FunctionType.get([each.type for each in op.operands], [op.result.type])
        annotate(op, OLD_TYPES, ir.TypeAttr.get(types))
    yield
    for op in (op for op in nested_ops(function) if OLD_TYPES in op.attributes):
        types = op.attributes[OLD_TYPES].value
        del op.attributes[OLD_TYPES]
        if _may_fold(op):
            _restore(op, types)
    for op in _float_constants(function):
        for user, number in () if op.attributes["value"] in old_constants else uses_of(op.result):
            if user.name.startswith("tosa."):
                hidden = Builder.before(user).value("tensor.cast", [op.result], op.result.type)
                user.operands[number] = hidden


def _float_constants(function: ir.Operation) -> list[ir.Operation]:
    constants = (op for op in nested_ops(function) if op.name == "arith.constant")
    tensors = (op for op in constants if is_tensor(op.result.type))
    return [op for op in tensors if isinstance(op.result.type.element_type, ir.FloatType)]


def _has_ranked_floats(op: ir.Operation) -> bool:
    return (
        op.name in (*_ARITHMETIC, *_REDUCTIONS)
        and isinstance(op.result.type.element_type, ir.FloatType)
        and all(each.type.has_rank for each in (*op.operands, op.result))
    )


def _may_fold(op: ir.Operation) -> bool:
    if op.name in _REDUCTIONS:
        return bool(op.operands[0].type.shape[op.attributes["axis"].value] == 1)
    return any(map(_is_zeros, list(op.operands)[:2]))


def _is_zeros(tensor: ir.Value) -> bool:
    while (op := defining_op(tensor)) is not None and op.name in _KEEPING_ZEROS:
        tensor = op.operands[0]
    if op is None or op.name not in ("arith.constant", "tosa.const"):
        return False
    elements = op.attributes["values" if op.name == "tosa.const" else "value"]
    is_splat = isinstance(elements, ir.DenseElementsAttr) and elements.is_splat
    return is_splat and not elements.get_splat_value().value


def _restore(op: ir.Operation, types: ir.FunctionType) -> None:
    for number, type_ in enumerate(types.inputs):
        cast_operand(op, number, op.operands[number], type_)
    if (fixed := op.result.type) != types.results[0]:
        op.result.set_type(types.results[0])
        cast = Builder.after(op).op("tensor.cast", [op.result], [fixed])
        op.result.replace_all_uses_except(cast.result, cast)
