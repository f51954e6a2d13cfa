"""Loads and stores of less than a byte, which the wheels' lowering packs (`i4`) or aborts on."""

from mlir import ir

from pydps._mlir.building import Builder, replace_op


def is_narrow_access(op: ir.Operation) -> bool:
    if op.name not in ("memref.load", "memref.store"):
        return False
    value = op.result if op.name == "memref.load" else op.operands[0]
    return isinstance(value.type, ir.IntegerType) and value.type.width < 8


def access_as_vector(access: ir.Operation) -> None:
    """A vector of one element takes a whole byte, with any build of MLIR."""
    builder, operands = Builder.before(access), list(access.operands)
    is_load = access.name == "memref.load"
    buffer = operands[0 if is_load else 1].type
    shape = [1] if buffer.rank else []
    vector = ir.VectorType.get(shape, buffer.element_type)
    if is_load:
        loaded = builder.value("vector.load", operands, vector)
        position = ir.DenseI64ArrayAttr.get([0] * len(shape))
        bit = builder.value(
            "vector.extract", [loaded], buffer.element_type, static_position=position
        )
        replace_op(access, bit)
    else:
        stored = builder.value("vector.broadcast", operands[:1], vector)
        builder.op("vector.store", [stored, *operands[1:]])
        access.erase()
