"""Reads ops, values and types through the generic API.

An `OpView` may shadow `name` or `operands` with one of its op's own accessors, so everything here
takes and returns plain `Operation`s.
"""

from __future__ import annotations

import ctypes

from mlir import ir

from pydps._graphs import post_order

DYNAMIC = -(1 << 63)
PLACEHOLDER = "builtin.unrealized_conversion_cast"
_BUFFER_TYPES = (ir.MemRefType, ir.UnrankedMemRefType)
_TENSOR_TYPES = (ir.RankedTensorType, ir.UnrankedTensorType)
_ADVANCE, _SKIP = ir.WalkResult.ADVANCE, ir.WalkResult.SKIP

_pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def address_of(op: ir.Operation) -> int:
    """A key for sets and dictionaries. An op's own hash changes with its operands."""
    address: int = _pointer_in(op._CAPIPtr, b"mlir.ir.Operation._CAPIPtr")
    return address


def ops_in(block: ir.Block) -> list[ir.Operation]:
    """The bindings' own iteration is slow: it wraps each op, and ends with a C++ exception."""
    ops = block.operations
    if (count := len(ops)) < 8:
        return [ops[number].operation for number in range(count)]
    holder, found = ops[0].operation.parent, list[ir.Operation]()
    if len(holder.regions) > 1 or len(holder.regions[0].blocks) > 1:
        return [op.operation for op in ops]

    def visit(op: ir.Operation) -> ir.WalkResult:
        found.append(op)
        return _SKIP if len(found) > 1 else _ADVANCE

    holder.walk(visit, ir.WalkOrder.PRE_ORDER)
    return found[1:]


def has_body(function: ir.Operation) -> bool:
    return len(function.regions[0].blocks) > 0


def blocks_of(op: ir.Operation) -> list[ir.Block]:
    return [block for region in op.regions for block in region.blocks]


def terminator_of(block: ir.Block) -> ir.Operation:
    return block.operations[-1].operation


def successors_of(block: ir.Block) -> list[ir.Block]:
    return list(terminator_of(block).successors) if len(block.operations) else []


def nested_ops(root: ir.Operation) -> list[ir.Operation]:
    """`root` and every op in it, in the order of the text."""
    found: list[ir.Operation] = []

    def visit(op: ir.Operation) -> ir.WalkResult:
        found.append(op)
        return _ADVANCE

    root.walk(visit, ir.WalkOrder.PRE_ORDER)
    return found


def modules_in(module: ir.Operation) -> list[ir.Operation]:
    """`module` and the modules in it, outer ones first."""
    modules = [module]
    for each in modules:
        modules += [op for op in ops_in(blocks_of(each)[0]) if op.name == "builtin.module"]
    return modules


def defining_op(value: ir.Value) -> ir.Operation | None:
    owner = value.owner
    return None if isinstance(owner, ir.Block) else owner.operation


def result_number(value: ir.Value) -> int:
    return int(ir.OpResult(value).result_number)


def argument_number(value: ir.Value) -> int:
    return int(ir.BlockArgument(value).arg_number)


def body(op: ir.Operation, region: int = 0) -> ir.Block:
    return op.regions[region].blocks[0]


def block_of(value: ir.Value) -> ir.Block:
    owner = value.owner
    return owner if isinstance(owner, ir.Block) else owner.operation.block


def uses_of(value: ir.Value) -> list[tuple[ir.Operation, int]]:
    return [(use.owner.operation, use.operand_number) for use in value.uses]


def uses_of_number(number: ir.Value) -> list[tuple[ir.Operation, int]]:
    """The uses of the number, and of the numbers and pointers that are computed from it."""

    def computed_from(value: ir.Value) -> list[ir.Value]:
        users = (user for user, _ in uses_of(value) if not user.name.endswith(("cmpi", "load")))
        return [result for user in users for result in user.results]

    return [use for value in post_order([number], computed_from) for use in uses_of(value)]


def is_used(value: ir.Value) -> bool:
    return next(iter(value.uses), None) is not None


def is_buffer(type_: ir.Type) -> bool:
    return isinstance(type_, _BUFFER_TYPES)


def is_tensor(type_: ir.Type) -> bool:
    return isinstance(type_, _TENSOR_TYPES)


def shape_of(type_: ir.Type) -> list[int]:
    """The static sizes of a shaped type. Empty for a scalar, and for an unranked type."""
    return list(type_.shape) if isinstance(type_, ir.ShapedType) and type_.has_rank else []


def attributes_of(op: ir.Operation) -> dict[str, ir.Attribute]:
    return dict(op.attributes.items())


def as_dict(entries: ir.DictAttr) -> dict[str, ir.Attribute]:
    return {entry.name: entry.attr for entry in entries}


def reassociation_of(reshape: ir.Operation) -> list[list[int]]:
    return [[axis.value for axis in group] for group in reshape.attributes["reassociation"]]


def static_window(op: ir.Operation) -> list[list[int]]:
    """The offsets, sizes and strides of an op such as a subview. Some may be `DYNAMIC`."""
    return [list(op.attributes[f"static_{part}"]) for part in ("offsets", "sizes", "strides")]


def constant_of(value: ir.Value) -> int | None:
    op = defining_op(value)
    is_constant = op is not None and op.name in ("arith.constant", "index.constant")
    return int(op.attributes["value"].value) if op is not None and is_constant else None


def enclosing(op: ir.Operation, *names: str) -> ir.Operation | None:
    """`op` or the nearest op around it that has one of these names."""
    while op is not None and op.name not in names:
        op = op.parent
    return op


def outermost(op: ir.Operation) -> ir.Operation:
    """`op`, or the op around it if no other op may stand in that region."""
    is_enclosed = op.parent.name in ("scf.forall.in_parallel", "vector.mask")
    return op.parent.operation if is_enclosed else op


def segment_starts(op: ir.Operation) -> list[int]:
    """Where each operand group of `op` starts, and where the last one ends."""
    starts = [0]
    for size in op.attributes["operandSegmentSizes"]:
        starts.append(starts[-1] + size)
    return starts


def is_dense(value: ir.Attribute) -> bool:
    """Whether it lists all elements. The bindings give a resource no class of its own."""
    return isinstance(value, ir.DenseElementsAttr) or str(value).startswith("dense_resource<")
