"""Sends a program's allocations, and what it claims of their alignment, to a `Heap`."""

from collections.abc import Collection

from mlir import ir

from pydps._check.editing import create
from pydps._check.heap import MALLOC_ALIGNMENT, Kind
from pydps._check.hooks import address_of, call_hook, element_bytes, pointer_of
from pydps._check.races import BUFFER_OPERANDS
from pydps._check.symbols import nested_ops
from pydps._mlir.building import after, replace_op
from pydps._mlir.ops import has_body

# The block whose arguments are all that one round of a loop hands to the next.
_LOOPS = ("scf.for", "scf.parallel", "scf.while")


def announce_allocations(module: ir.Module, temporaries: Collection[ir.Operation]) -> None:
    for name, op in nested_ops(module.operation):
        if name == "func.func":
            _announce_frame(op)
    for name, op in nested_ops(module.operation):
        if name in ("memref.alloc", "memref.alloca"):
            kind = Kind.TEMPORARY if op in temporaries else Kind.HEAP
            if name == "memref.alloca":
                op, kind = _move_to_heap(op), Kind.STACK
            # MLIR would align by padding, which hides a small overrun from the guard zone.
            alignment = _take_alignment(op) or MALLOC_ALIGNMENT
            call_hook("expect", ir.InsertionPoint(op), kind.value, alignment)
            where = after(op)
            call_hook("use", where, pointer_of(op.result, where))


def _announce_frame(function: ir.Operation) -> None:
    ops = nested_ops(function)
    if any(name == "memref.alloca" for name, _ in ops):
        start = ir.InsertionPoint.at_block_begin(function.regions[0].blocks[0])
        depth = call_hook("enter", start, results=1).result
        for end in (op for name, op in ops if name == "func.return"):
            call_hook("leave", ir.InsertionPoint(end), depth)


def _move_to_heap(alloca: ir.Operation) -> ir.Operation:
    kept = [name for name in ("alignment", "operandSegmentSizes") if name in alloca.attributes]
    alloc = create(
        "memref.alloc",
        ir.InsertionPoint(alloca),
        list(alloca.operands),
        [alloca.result.type],
        **{name: alloca.attributes[name] for name in kept},
    )
    replace_op(alloca, alloc.result)
    return alloc


def _take_alignment(op: ir.Operation) -> int | None:
    if "alignment" not in op.attributes:
        return None
    alignment = int(op.attributes["alignment"].value)
    del op.attributes["alignment"]
    return alignment


def probe_alignment_claims(module: ir.Module) -> None:
    """Turn each claim into a test. LLVM no longer relies on it, so a false one cannot crash."""
    for name, op in nested_ops(module.operation):
        if name == "memref.assume_alignment":
            _test_claim(op.operands[0], [], op.attributes["alignment"], ir.InsertionPoint(op))
            replace_op(op, op.operands[0])
        elif name in BUFFER_OPERANDS and "alignment" in op.attributes:
            buffer, *indices = list(op.operands)[BUFFER_OPERANDS[name] :]
            _test_claim(buffer, indices, op.attributes["alignment"], ir.InsertionPoint(op))
            _take_alignment(op)
        elif name == "func.func" and has_body(op) and "arg_attrs" in op.attributes:
            block = op.regions[0].blocks[0]
            for argument, tags in zip(block.arguments, op.attributes["arg_attrs"], strict=True):
                if "llvm.align" in tags:
                    where = ir.InsertionPoint.at_block_begin(block)
                    _test_claim(argument, [], tags["llvm.align"], where)
        elif name == "func.return" and "res_attrs" in op.parent.attributes:
            for result, tags in zip(op.operands, op.parent.attributes["res_attrs"], strict=True):
                if "llvm.align" in tags:
                    _test_claim(result, [], tags["llvm.align"], ir.InsertionPoint(op))
        elif name == "memref.view" and (size := element_bytes(op.result.type)):
            parts = 2 if isinstance(op.result.type.element_type, ir.ComplexType) else 1
            where = after(op)
            call_hook("claim", where, pointer_of(op.result, where), min(size // parts, 8))


def _test_claim(
    buffer: ir.Value, indices: list[ir.Value], alignment: ir.Attribute, where: ir.InsertionPoint
) -> None:
    if element_bytes(buffer.type):
        call_hook("claim", where, address_of(buffer, indices, where), int(alignment.value))


def sweep_in_loops(module: ir.Module) -> None:
    """Let go of tensors' buffers in each round of a loop, or a long one would fill the memory."""
    loops: dict[ir.Operation, None] = {}
    for name, op in nested_ops(module.operation):
        while name == "func.call" and op.name != "func.func" and op not in loops:
            loops |= {op: None} if op.name in _LOOPS else {}
            op = op.parent.operation
    for loop in loops:
        earlier = call_hook("count_temporaries", ir.InsertionPoint(loop), results=1).result
        block = loop.regions[0].blocks[0]
        where = ir.InsertionPoint.at_block_begin(block)
        for argument in block.arguments:
            if isinstance(argument.type, ir.MemRefType | ir.UnrankedMemRefType):
                call_hook("keep", where, pointer_of(argument, where))
        call_hook("sweep", where, earlier)
