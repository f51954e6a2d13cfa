"""Finds out what each function needs before it is on buffers."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from pydps._analysis.functions import Function
from pydps._analysis.program import Program
from pydps._mlir.joins import BRANCHES
from pydps._mlir.ops import blocks_of, defining_op, is_tensor, terminator_of
from pydps._report.journal import Journal

TO_TENSOR = "bufferization.to_tensor"
TO_BUFFER = "bufferization.to_buffer"

_LOWERED_DIALECTS = (
    "arith.", "bufferization.", "cf.", "linalg.", "math.", "ml_program.global_", "scf.", "tensor.",
    "tosa.", "vector.",
)  # fmt: skip
_WITHOUT_BUFFER_FORM = (
    "linalg.pack", "linalg.unpack", "linalg.winograd", "tensor.bitcast", "tensor.gather",
    "tensor.scatter",
)  # fmt: skip
_ELEMENTS = (ir.IntegerType, ir.IndexType, ir.FloatType, ir.ComplexType, ir.VectorType)


@dataclass
class Survey:
    has_tensors: bool = False
    has_tosa: bool = False
    has_pads: bool = False
    # Ops such as `arith.addf` on tensors.
    has_elementwise: bool = False
    # An `affine.for` or `affine.if` that yields tensors, which One-Shot cannot bufferize.
    has_affine_regions: bool = False
    has_bufferizable_ops: bool = False
    # A tensor that no memref can stand for: sparse or quantized, or unranked where one is made.
    obstacle: ir.Type | None = None


def is_bufferizable(op: ir.Operation) -> bool:
    name = op.name
    return bool(name.startswith(_LOWERED_DIALECTS) and not name.startswith(_WITHOUT_BUFFER_FORM))


def survey_functions(program: Program, journal: Journal) -> dict[Function, Survey]:
    surveys = {function: _survey(function) for function in program.functions if function.has_body}
    for function, found in surveys.items():
        if found.obstacle is not None:
            function.is_left_on_tensors = True
            journal.note("left-on-tensors", function, type=found.obstacle)
    return surveys


def _survey(function: Function) -> Survey:
    found, blocks = Survey(), blocks_of(function.op)
    types = {*function.result_types, *(value.type for value in function.arguments)}
    joined = {argument.type for block in blocks[1:] for argument in block.arguments}
    makers = set()
    for op in function.input_ops:
        for result in op.results:
            if is_tensor(type_ := result.type):
                types.add(type_)
                makers.add(op.name)
    tensors = [type_ for type_ in types | joined if is_tensor(type_)]
    if not tensors:
        return found
    found.has_tensors = True
    found.has_tosa = any(name.startswith("tosa.") for name in makers)
    found.has_elementwise = any(
        n.startswith(("arith.", "math.")) for n in makers - {"arith.constant"}
    )
    found.has_pads = "tensor.pad" in makers
    found.has_affine_regions = not makers.isdisjoint(("affine.for", "affine.if"))
    found.has_bufferizable_ops = any(map(_has_work_for_one_shot, function.input_ops))
    allocated = [type_ for type_ in (*function.result_types, *joined) if is_tensor(type_)]
    obstacles = [type_ for type_ in allocated if not type_.has_rank]
    obstacles += [type_ for type_ in tensors if not _fits_a_memref(type_)]
    if function.is_address_taken:
        # Nobody would free a buffer that is returned as a tensor.
        obstacles += filter(is_tensor, function.result_types)
    ends = [terminator_of(block) for block in blocks]
    if any(len(end.successors) and end.name not in BRANCHES for end in ends):
        obstacles += filter(is_tensor, joined)
    found.obstacle = min(obstacles, key=str, default=None)
    return found


def _fits_a_memref(tensor: ir.Type) -> bool:
    return isinstance(tensor.element_type, _ELEMENTS) and getattr(tensor, "encoding", None) is None


def _has_work_for_one_shot(op: ir.Operation) -> bool:
    if op.name == TO_BUFFER:
        source = defining_op(op.operands[0])
        return source is not None and source.name == TO_TENSOR
    values = (*op.operands, *op.results)
    return op.name != TO_TENSOR and is_bufferizable(op) and any(is_tensor(v.type) for v in values)
