"""Mends what the TensorFlow Lite converter makes of a QUANTIZE of floats.

It multiplies by the scale's reciprocal, rounds ties to even, and lets a value that is out of range
wrap around once the zero point is added. Each differs from TensorFlow Lite Micro.
"""

from collections.abc import Collection
from math import isclose

from mlir import ir

from pydps._mlir.building import replace_op
from pydps._mlir.ops import DYNAMIC, body, defining_op, nested_ops, ops_in, uses_of
from pydps._mlir.templates import render


def mend_quantization(tosa: bytes, scales: Collection[float]) -> bytes:
    """`scales` are those of the model's QUANTIZE operators on floats."""
    with ir.Context() as context, ir.Location.unknown():
        context.enable_multithreading(False)
        module = ir.Module.parse(tosa)
        for cast in [op for op in nested_ops(module.operation) if _is_to_integers(op)]:
            source, factor = _scaled(cast.operands[0])
            scale = min(scales, key=lambda each: abs(each * factor - 1))
            # The converter spells a CAST with a select, since that rounds towards zero.
            if isclose(scale * factor, 1, rel_tol=1e-6) and _name_of(source) != "tosa.select":
                _respell(cast, source, scale)
        return bytes(module.operation.get_asm(binary=True))


def _is_to_integers(op: ir.Operation) -> bool:
    if op.name != "tosa.cast":
        return False
    types = (str(value.type.element_type) for value in (op.operands[0], op.result))
    return tuple(types) in {("f32", f"i{width}") for width in (8, 16, 32)}


def _name_of(value: ir.Value) -> str | None:
    return getattr(defining_op(value), "name", None)


def _splat(value: ir.Value) -> float | None:
    values = value.owner.attributes["values"] if _name_of(value) == "tosa.const" else None
    return values.get_splat_value().value if values is not None and values.is_splat else None


def _scaled(value: ir.Value) -> tuple[ir.Value, float]:
    factor = _splat(value.owner.operands[1]) if _name_of(value) == "tosa.mul" else None
    return (value, 1.0) if factor is None else (value.owner.operands[0], factor)


def _respell(cast: ir.Operation, source: ir.Value, scale: float) -> None:
    result, zero_point = cast.result.type, 0
    width = result.element_type.width
    # With a zero point, the cast is to i32, and an add and a narrowing cast follow.
    for add, _ in uses_of(cast.result):
        if add.name == "tosa.add" and (added := _splat(add.operands[1])) is not None:
            casts = (user for user, _ in uses_of(add.result) if user.name == "tosa.cast")
            for narrowing in casts:
                zero_point, width = int(added), narrowing.result.type.element_type.width
    if width == 32:
        return
    text = render(
        "transform_scripts/quantize.mlir.j2",
        source=source.type,
        result=result,
        dynamic_axes=[axis for axis, size in enumerate(result.shape) if size == DYNAMIC],
        identity=ir.AffineMap.get_identity(result.rank),
        scale=ir.FloatAttr.get_f32(scale),
        least=-(1 << width - 1) - zero_point,
        most=(1 << width - 1) - 1 - zero_point,
    )
    holder = ir.Module.parse(text)
    block = body(ops_in(holder.body)[0])
    block.arguments[0].replace_all_uses_with(source)
    *ops, end = ops_in(block)
    quantized = end.operands[0]
    end.erase()
    for op in ops:
        op.move_before(cast)
    replace_op(cast, quantized)
