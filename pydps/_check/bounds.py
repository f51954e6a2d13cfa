"""Makes a program abort rather than use an index or a size that does not fit."""

from collections.abc import Iterable

from mlir import ir

from pydps._check.editing import at, create, run_passes
from pydps._check.hooks import arithmetic, index
from pydps._check.symbols import nested_ops
from pydps._check.verdicts import CannotRun

# Each of these either has an assertion afterwards, or needs none.
_COVERED = (
    "arith.select", "bufferization.clone", "bufferization.dealloc", "cf.", "func.", "linalg.",
    "memref.assume_alignment", "memref.atomic_rmw", "memref.cast", "memref.collapse_shape",
    "memref.copy", "memref.dealloc", "memref.dim", "memref.distinct_objects", "memref.expand_shape",
    "memref.load", "memref.memory_space_cast", "memref.store", "memref.subview", "memref.transpose",
    "scf.",
)  # fmt: skip
_EQUAL = 0


def assert_bounds(module: ir.Module) -> None:
    run_passes(module, "lower-affine")
    for name, op in nested_ops(module.operation):
        if name == "memref.expand_shape":
            where = ir.InsertionPoint(op)
            _assert_count(op.operands[0], _sizes_asked_by(op, where), where)
        elif name == "memref.reshape" and op.operands[0].type.has_rank and op.result.type.has_rank:
            where = ir.InsertionPoint.after(op)
            _assert_count(op.operands[0], _sizes_of(op.result, where), where)
        elif not name.startswith(_COVERED) and _depends_on_the_run(op):
            raise CannotRun(f"nothing tells if they suit the '{name}'{at(op.location)}")
    run_passes(module, "generate-runtime-verification{verbose-level=0}")


def _depends_on_the_run(op: ir.Operation) -> bool:
    types = [value.type for value in op.operands]
    buffers = [each for each in types if isinstance(each, ir.MemRefType | ir.UnrankedMemRefType)]
    indices = (value for value in op.operands if isinstance(value.type, ir.IndexType))
    return bool(buffers) and not (
        all(each.has_static_shape for each in buffers)
        and all(getattr(value.owner, "name", None) == "arith.constant" for value in indices)
    )


def _sizes_of(buffer: ir.Value, where: ir.InsertionPoint) -> list[ir.Value]:
    return [
        create("memref.dim", where, [buffer, index(axis, where)], [ir.IndexType.get()]).result
        for axis in range(buffer.type.rank)
    ]


def _sizes_asked_by(expansion: ir.Operation, where: ir.InsertionPoint) -> list[ir.Value]:
    static = (size for size in expansion.attributes["static_output_shape"] if size >= 0)
    return [*(index(size, where) for size in static), *list(expansion.operands)[1:]]


def _assert_count(source: ir.Value, sizes: list[ir.Value], where: ir.InsertionPoint) -> None:
    """Assert that a reshape keeps the count. MLIR at most asserts that static sizes divide it."""
    counts = [_product(_sizes_of(source, where), where), _product(sizes, where)]
    predicate = ir.IntegerAttr.get(ir.IntegerType.get_signless(64), _EQUAL)
    bit = ir.IntegerType.get_signless(1)
    are_equal = create("arith.cmpi", where, counts, [bit], predicate=predicate).result
    create("cf.assert", where, [are_equal], msg=ir.StringAttr.get("the sizes do not match"))


def _product(factors: Iterable[ir.Value], where: ir.InsertionPoint) -> ir.Value:
    product = index(1, where)
    for factor in factors:
        product = arithmetic("muli", where, product, factor)
    return product
