"""Finds out what each function needs before it is on buffers."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from pydps._analysis.functions import Function
from pydps._analysis.program import Program
from pydps._mlir.joins import BRANCHES, CHOICES, COUNTED_LOOPS, YIELDS
from pydps._mlir.ops import blocks_of, defining_op, is_tensor, terminator_of
from pydps._report.journal import Journal
from pydps._stages.tensors.links import is_structured

TO_TENSOR = "bufferization.to_tensor"
TO_BUFFER = "bufferization.to_buffer"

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
            ("linalg", "softmax"),
            ("scf", "forall while"),
            ("tensor", "cast collapse_shape concat dim empty expand_shape extract extract_slice"),
            ("tensor", "from_elements generate insert insert_slice pad parallel_insert_slice"),
            ("tensor", "rank reshape splat"),
            ("vector", "gather mask scatter transfer_read transfer_write yield"),
        )
        for name in names.split()
    ),
}
_ELEMENTS = (ir.IntegerType, ir.IndexType, ir.FloatType, ir.ComplexType, ir.VectorType)


@dataclass
class Survey:
    has_tensors: bool = False
    has_tosa: bool = False
    has_masked_writes: bool = False
    wraps_buffers: bool = False
    # Ops such as `arith.addf` on tensors.
    has_elementwise: bool = False
    has_bufferizable_ops: bool = False
    # It has such ops, or tensors in a signature or a call that is to get buffers.
    needs_bufferizing: bool = False
    # A tensor that no memref can stand for: sparse or quantized, or unranked where one is made.
    obstacle: ir.Type | None = None


def is_bufferizable(op: ir.Operation) -> bool:
    name = op.name
    return name in _BUFFERIZED_OPS or name.startswith(_LOWERED_DIALECTS) or is_structured(op)


def stays_on_tensors(function: Function, op: ir.Operation) -> bool:
    callee = function.callee_of(op) if op.name == "func.call" else None
    return callee.has_fixed_signature if callee else not is_bufferizable(op)


def survey_functions(program: Program, journal: Journal) -> dict[Function, Survey]:
    surveys = {function: _survey(function) for function in program.functions if function.has_body}
    for function, found in surveys.items():
        if found.obstacle is not None:
            function.is_left_on_tensors = True
            journal.note("left-on-tensors", function, type=found.obstacle)
    converted = set(filter(_gets_buffers, surveys))
    for function, found in surveys.items():
        found.needs_bufferizing = not converted.isdisjoint(
            [function, *function.callees.values()]
        ) or (found.has_bufferizable_ops and not function.is_left_on_tensors)
    return surveys


def _gets_buffers(function: Function) -> bool:
    signature = function.op.attributes["function_type"].value
    has_tensors = any(map(is_tensor, (*signature.inputs, *signature.results)))
    return has_tensors and not function.has_fixed_signature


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
    found.has_masked_writes = "vector.mask" in makers
    found.wraps_buffers = TO_TENSOR in makers
    found.has_bufferizable_ops = any(map(_has_work_for_one_shot, function.input_ops))
    allocated = [type_ for type_ in (*function.result_types, *joined) if is_tensor(type_)]
    obstacles = [type_ for type_ in allocated if not type_.has_rank]
    obstacles += [type_ for type_ in tensors if not fits_a_memref(type_)]
    if function.is_address_taken:
        # Nobody would free a buffer that is returned as a tensor.
        obstacles += filter(is_tensor, function.result_types)
    ends = [terminator_of(block) for block in blocks]
    if any(len(end.successors) and end.name not in BRANCHES for end in ends):
        obstacles += filter(is_tensor, joined)
    found.obstacle = min(obstacles, key=str, default=None)
    return found


def fits_a_memref(tensor: ir.Type) -> bool:
    return isinstance(tensor.element_type, _ELEMENTS) and getattr(tensor, "encoding", None) is None


def _has_work_for_one_shot(op: ir.Operation) -> bool:
    if op.name == TO_BUFFER:
        source = defining_op(op.operands[0])
        return source is not None and source.name == TO_TENSOR
    values = (*op.operands, *op.results)
    return op.name != TO_TENSOR and is_bufferizable(op) and any(is_tensor(v.type) for v in values)
