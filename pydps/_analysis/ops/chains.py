"""Chains: a tensor result is linked to the operand whose buffer it takes after bufferization."""

from mlir import ir

from pydps._analysis.ops.tensor_values import (
    ALLOC_TENSOR,
    RESHAPE_OPS,
    dynamic_dims,
    is_empty_tensor,
    is_ranked_tensor,
)
from pydps._mlir.ops import body, defining_op, result_number, terminator_of, uses_of
from pydps._nesting import Nested, unnested

MATERIALIZE = "bufferization.materialize_in_destination"
VIEW_OPS = (*RESHAPE_OPS, "tensor.extract_slice", "tensor.reshape")

_UPDATES_SECOND_OPERAND = (
    "linalg.pack", "linalg.softmax", "linalg.unpack", "tensor.insert", "tensor.insert_slice",
    "vector.transfer_write", MATERIALIZE,
)  # fmt: skip
_ALLOCATING = (
    ALLOC_TENSOR, "tensor.concat", "tensor.empty", "tensor.from_elements", "tensor.generate",
    "tensor.pad", "tensor.splat",
)  # fmt: skip
_TOSA_VIEWS = ("tosa.identity", "tosa.reshape", "tosa.slice")
_NAMED_ELEMENTWISE = {
    f"linalg.{name}"
    for names in (
        "abs add ceil copy div div_unsigned erf exp floor log map max min mul negf powf",
        "reciprocal round rsqrt select sqrt square sub tanh",
    )
    for name in names.split()
}
_NAMED_OVERWRITING = {"linalg.broadcast", "linalg.fill", "linalg.transpose", *_NAMED_ELEMENTWISE}


def is_structured(op: ir.Operation) -> bool:
    return bool(op.name.startswith("linalg.") and len(op.regions) == 1)


def is_structured_input(op: ir.Operation, index: int) -> bool:
    return is_structured(op) and index < len(op.operands) - len(op.results)


def destination_index(op: ir.Operation, result: int) -> int | None:
    """The operand that `op` starts this result from, and whose shape the result has."""
    if op.name in _UPDATES_SECOND_OPERAND:
        return 1
    if is_structured(op) or op.name in ("scf.for", "scf.forall"):
        return len(op.operands) - len(op.results) + result
    return None


def is_destination(op: ir.Operation, index: int) -> bool:
    return any(destination_index(op, result) == index for result in range(len(op.results)))


def makes_new_buffer(tensor: ir.Value) -> bool:
    """Whether the op that makes `tensor` is sure to get a buffer of its own for it."""
    op = defining_op(tensor)
    if op is None:
        return False
    name = op.name
    if name.startswith(("arith.", "math.", "tosa.")):
        is_choice = name == "arith.select" and not is_ranked_tensor(op.operands[0])
        return not (is_choice or name in _TOSA_VIEWS or len(op.regions))
    has_destination = name != "scf.for" and destination_index(op, 0) is not None
    return name in _ALLOCATING or has_destination


def overwrites(op: ir.Operation, index: int) -> bool:
    """Whether `op` writes every element of this destination, and reads none."""
    if not is_structured(op):
        return bool(op.name == MATERIALIZE)
    arguments = body(op).arguments
    if index < len(arguments) and uses_of(arguments[index]):
        return False
    if op.name in ("linalg.generic", "linalg.elementwise"):
        return bool(_indexing_map(op, index).is_permutation)
    return op.name in _NAMED_OVERWRITING


def is_sized_by_loops(result: ir.Value) -> bool:
    """Whether each dynamic size of a structured op's result is the bound of one of its loops."""
    op = result.owner.operation
    if "indexing_maps" not in op.attributes:
        return True  # The named ops with fixed maps index their outputs by plain loops.
    indices = _indexing_map(op, len(op.operands) - len(op.results) + result_number(result)).results
    return all(isinstance(indices[axis], ir.AffineDimExpr) for axis in dynamic_dims(result.type))


def may_lose_elements(op: ir.Operation) -> bool:
    """Whether One-Shot Bufferize may take `op` for a write to all of a tensor, when it is not."""
    if op.name == "vector.transfer_write" and len(op.results):
        is_masked = op.attributes["operandSegmentSizes"][3] or op.parent.name == "vector.mask"
        identity = ir.AffineMap.get_identity(op.result.type.rank)
        return bool(is_masked or op.attributes["permutation_map"].value != identity)
    if not is_structured(op):
        return False
    elements = body(op).arguments
    if op.name == "linalg.map" and len(op.results):
        return not overwrites(op, len(op.operands) - 1)
    return any(
        not (overwrites(op, n) or is_empty_tensor(op.operands[n]) or uses_of(elements[n]))
        for n in range(len(op.operands) - len(op.results), len(elements))
    )


def can_share_buffer(op: ir.Operation, source: int, destination: int) -> bool:
    """Whether `op` reads each element of `source` only to compute that element of `destination`."""
    if op.name in ("linalg.generic", "linalg.elementwise"):
        written = _indexing_map(op, destination)
        return bool(written.is_permutation and written == _indexing_map(op, source))
    return op.name in _NAMED_ELEMENTWISE


def link_of(value: ir.Value) -> tuple[ir.Operation, int] | None:
    """The op that makes `value` and the operand whose buffer it is sure to be made in."""
    return unnested(_link_of(value))


def _link_of(value: ir.Value) -> Nested[tuple[ir.Operation, int] | None]:
    op = defining_op(value)
    if op is None or not is_ranked_tensor(value):
        return None
    result = result_number(value)
    index = destination_index(op, result)
    if op.name == "scf.while":
        index = yield _carried_by_while(op, result)
    elif op.name == "scf.for":
        start = yield _chain_start(terminator_of(body(op)).operands[result])
        index = index if start == body(op).arguments[result + 1] else None
    return None if index is None else (op, index)


def chain_of(value: ir.Value) -> list[ir.Value]:
    """`value` and the earlier contents of its buffer, back to the first."""
    chain = [value]
    while link := link_of(chain[-1]):
        chain.append(link[0].operands[link[1]])
    return chain


def chain_start(value: ir.Value) -> ir.Value:
    return unnested(_chain_start(value))


def _chain_start(value: ir.Value) -> Nested[ir.Value]:
    while link := (yield _link_of(value)):
        value = link[0].operands[link[1]]
    return value


def viewed(value: ir.Value) -> ir.Value:
    """The tensor that `value` is a slice or a reshape of, or else `value` itself."""
    while (op := defining_op(value)) is not None and op.name in VIEW_OPS:
        value = op.operands[0]
    return value


def origin_of(value: ir.Value) -> ir.Value:
    """The tensor whose buffer `value` would share, through views and destinations."""
    while (op := defining_op(value)) is not None:
        index = 0 if op.name in VIEW_OPS else destination_index(op, result_number(value))
        if index is None:
            break
        value = op.operands[index]
    return value


def _carried_by_while(loop: ir.Operation, result: int) -> Nested[int | None]:
    before, after = body(loop), body(loop, 1)
    start = yield _chain_start(terminator_of(before).operands[result + 1])
    for index, argument in enumerate(before.arguments):
        if argument == start:
            returned = yield _chain_start(terminator_of(after).operands[index])
            return index if returned == after.arguments[result] else None
    return None


def _indexing_map(op: ir.Operation, index: int) -> ir.AffineMap:
    return op.attributes["indexing_maps"][index].value


def is_pure_destination(argument: ir.Value) -> bool:
    """Whether its one use is as the `outs` of an op that overwrites it without reading it."""
    uses = uses_of(argument)
    return len(uses) == 1 and is_destination(*uses[0]) and overwrites(*uses[0])
