"""Which ops and which tensors have a form on buffers."""

from mlir import ir

from pydps._analysis.ops.chains import is_structured
from pydps._mlir.joins import BRANCHES, CHOICES, COUNTED_LOOPS, YIELDS

# Lowering turns these into linalg ops.
_LOWERED_DIALECTS = ("arith.", "math.", "tosa.")
# With the structured linalg ops, these are all the ops on tensors that get a buffer form.
_BUFFERIZED_OPS = {
    *BRANCHES,
    *CHOICES,
    *COUNTED_LOOPS,
    *YIELDS,
    *(
        f"{dialect}.{name}"
        for dialect, names in (
            ("bufferization", "alloc_tensor dealloc_tensor materialize_in_destination"),
            ("bufferization", "to_buffer to_tensor"),
            ("linalg", "pack softmax unpack"),
            ("scf", "forall while"),
            ("tensor", "cast collapse_shape concat dim empty expand_shape extract extract_slice"),
            ("tensor", "from_elements generate insert insert_slice pad parallel_insert_slice"),
            ("tensor", "gather rank reshape scatter splat"),
            ("vector", "gather mask scatter transfer_read transfer_write yield"),
        )
        for name in names.split()
    ),
}
_ELEMENTS = (ir.IntegerType, ir.IndexType, ir.FloatType, ir.ComplexType, ir.VectorType)


def is_bufferizable(op: ir.Operation) -> bool:
    name = op.name
    return name in _BUFFERIZED_OPS or name.startswith(_LOWERED_DIALECTS) or is_structured(op)


def fits_a_memref(tensor: ir.Type) -> bool:
    return isinstance(tensor.element_type, _ELEMENTS) and getattr(tensor, "encoding", None) is None
