"""Reads and writes the vectors of a `vector.type_cast` in the scalar buffer behind it.

MLIR's own lowering crashes on a buffer that lacks the vector's alignment, pads rows whose length
is no power of two, and hides the accesses from the search for races.
"""

from mlir import ir

from pydps._check.editing import create
from pydps._check.hooks import address_of, call_hook, element_bytes, index
from pydps._check.symbols import nested_ops
from pydps._mlir.building import replace_op

# Which operand is the buffer.
_ACCESSES = {"memref.load": 0, "memref.store": 1}


def see_through_vector_casts(module: ir.Module, *, probes_alignment: bool) -> None:
    for cast in [op for name, op in nested_ops(module.operation) if name == "vector.type_cast"]:
        source, vector = cast.operands[0], cast.result.type.element_type
        width = element_bytes(source.type)
        if not width or not isinstance(vector, ir.VectorType) or not vector.rank:
            continue
        if probes_alignment:
            where, row_bytes = ir.InsertionPoint(cast), width * vector.shape[-1]
            alignment = 1 << (row_bytes - 1).bit_length()
            call_hook("claim", where, address_of(source, [], where), alignment)
        for user, number in [(use.owner.operation, use.operand_number) for use in cast.result.uses]:
            if _ACCESSES.get(user.name) == number:
                _access_scalars(user, source, vector)


def _access_scalars(access: ir.Operation, source: ir.Value, vector: ir.VectorType) -> None:
    where, number = ir.InsertionPoint(access), _ACCESSES[access.name]
    indices = [*list(access.operands)[number + 1 :], *[index(0, where)] * vector.rank]
    order = ir.AffineMap.get_minor_identity(len(indices), vector.rank)
    segments = [1, 1, len(indices), 0] if number else [1, len(indices), 1, 0]
    attributes = {
        "permutation_map": ir.AffineMapAttr.get(order),
        "in_bounds": ir.ArrayAttr.get([ir.BoolAttr.get(True)] * vector.rank),
        "operandSegmentSizes": ir.DenseI32ArrayAttr.get(segments),
    }
    if number:
        create("vector.transfer_write", where, [access.operands[0], source, *indices], **attributes)
        access.erase()
    else:
        padding = create("ub.poison", where, [], [vector.element_type]).result
        operands = [source, *indices, padding]
        read = create("vector.transfer_read", where, operands, [vector], **attributes)
        replace_op(access, read.result)
