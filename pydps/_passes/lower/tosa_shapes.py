"""Carries fixed sizes through TOSA's ops, by MLIR's inference and past its gaps."""

from ctypes import c_int64

from mlir import ir

from pydps._analysis.model.call_graph import Function
from pydps._mlir.building import Builder
from pydps._mlir.ops import defining_op, is_tensor, nested_ops, outermost, uses_of
from pydps._mlir.scripts import Script
from pydps._mlir.transform import run_script
from pydps._passes.lower.static_types import is_inferred_by_tosa


def infer_tosa_shapes(module: ir.Operation, function: Function) -> None:
    while True:
        for op in (op for op in nested_ops(function.op) if op.name.startswith("tosa.")):
            _shield_other_users(op)
        run_script(Script("infer_tosa_shapes"), module)
        slices = [op for op in nested_ops(function.op) if op.name == "tosa.slice"]
        spelled_out = [op for op in slices if _spell_out_sizes(op)]
        if not spelled_out:
            return


def _shield_other_users(op: ir.Operation) -> None:
    """MLIR gives the new type to any user that could infer its own, but updates only TOSA's."""
    for result in (each for each in op.results if is_tensor(each.type)):
        for user, number in () if result.type.has_static_shape else uses_of(result):
            if not is_inferred_by_tosa(user) and user.name not in ("func.return", "tensor.cast"):
                builder = Builder.before(outermost(user))
                user.operands[number] = builder.value("tensor.cast", [result], result.type)


def _spell_out_sizes(slice_: ir.Operation) -> bool:
    """Replace each size -1, which means all the rest. MLIR infers no shape from it."""
    source, *shapes = slice_.operands
    makers = [defining_op(shape) for shape in shapes]
    if not source.type.has_static_shape or any(
        not m or m.name != "tosa.const_shape" for m in makers
    ):
        return False
    starts, sizes = (
        [c_int64(n).value for n in shape.owner.attributes["values"]] for shape in shapes
    )
    if -1 not in sizes:
        return False
    rests = zip(source.type.shape, starts, sizes, strict=True)
    spelled = [whole - start if size == -1 else size for whole, start, size in rests]
    numbers = [ir.IntegerAttr.get(ir.IndexType.get(), size) for size in spelled]
    values = ir.DenseElementsAttr.get(numbers, shapes[1].owner.attributes["values"].type)
    builder = Builder.before(slice_)
    slice_.operands[2] = builder.value("tosa.const_shape", [], shapes[1].type, values=values)
    return True
