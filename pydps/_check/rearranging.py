"""Spells pack, unpack, gather and scatter as loops that move one element at a time."""

from collections.abc import Callable, Sequence

from mlir import ir

from pydps._check.editing import create
from pydps._check.hooks import arithmetic, index
from pydps._check.tensor_ops import buffer_of, new_buffer_with, tensor_of
from pydps._mlir.building import replace_op

Indices = list[ir.Value]

# The numbers of `arith.cmpi`'s predicates.
_EQUAL, _LESS, _AT_MOST = 0, 6, 7


def _pack(op: ir.Operation) -> None:
    """Each packed element is the plain one that it stands for, or else the padding."""
    where, (plain, packed) = ir.InsertionPoint(op), op.operands[:2]
    has_padding = bool(op.attributes["operandSegmentSizes"][2])
    sizes, packed_sizes = _sizes(plain, where), _sizes(packed, where)
    tiles, order = _tiles(op, where), _outer_order(op, len(sizes))
    _require_tiles(op, tiles, packed_sizes[len(sizes) :])
    for axis, outer in zip(order, packed_sizes, strict=False):
        tile = tiles.get(axis, index(1, where))
        _require(op, _EQUAL, outer, arithmetic("ceildivui", where, sizes[axis], tile))
        if not has_padding:
            _require(op, _EQUAL, sizes[axis], arithmetic("muli", where, outer, tile))

    source, target = buffer_of(plain, where), new_buffer_with(packed, where)
    if has_padding:
        inside, point = _loops(packed_sizes, where)
        create("memref.store", inside, [op.operands[2], target, *point])
    inside, point = _loops(sizes, where)
    _move(source, point, target, _packed_position(point, order, tiles, inside), inside)
    replace_op(op, tensor_of(target, where))


def _unpack(op: ir.Operation) -> None:
    where, (packed, plain) = ir.InsertionPoint(op), op.operands[:2]
    sizes, packed_sizes = _sizes(plain, where), _sizes(packed, where)
    tiles, order = _tiles(op, where), _outer_order(op, len(sizes))
    _require_tiles(op, tiles, packed_sizes[len(sizes) :])
    for axis, outer in zip(order, packed_sizes, strict=False):
        if axis in tiles:
            _require(op, _AT_MOST, sizes[axis], arithmetic("muli", where, outer, tiles[axis]))
        else:
            _require(op, _EQUAL, sizes[axis], outer)

    source, target = buffer_of(packed, where), new_buffer_with(plain, where)
    inside, point = _loops(sizes, where)
    _move(source, _packed_position(point, order, tiles, inside), target, point, inside)
    replace_op(op, tensor_of(target, where))


def _tiles(op: ir.Operation, where: ir.InsertionPoint) -> dict[int, ir.Value]:
    """The tile size of each tiled axis, in the order of the packed tensor's inner axes."""
    static = list(op.attributes["static_inner_tiles"])
    dynamic = iter(list(op.operands)[len(op.operands) - sum(size < 0 for size in static) :])
    sizes = [next(dynamic) if size < 0 else index(size, where) for size in static]
    return dict(zip(op.attributes["inner_dims_pos"], sizes, strict=True))


def _outer_order(op: ir.Operation, rank: int) -> list[int]:
    """The plain tensor's axis for each outer axis of the packed one."""
    given = op.attributes.get("outer_dims_perm")
    return list(() if given is None else given) or list(range(rank))


def _packed_position(
    point: Indices, order: list[int], tiles: dict[int, ir.Value], where: ir.InsertionPoint
) -> Indices:
    outer = [
        arithmetic("divui", where, point[axis], tiles[axis]) if axis in tiles else point[axis]
        for axis in order
    ]
    return outer + [arithmetic("remui", where, point[axis], tile) for axis, tile in tiles.items()]


def _require_tiles(op: ir.Operation, tiles: dict[int, ir.Value], inner_sizes: Indices) -> None:
    for tile, size in zip(tiles.values(), inner_sizes, strict=True):
        _require(op, _LESS, index(0, ir.InsertionPoint(op)), tile)
        _require(op, _EQUAL, tile, size)


def _gather(op: ir.Operation) -> None:
    where, (whole, coordinates) = ir.InsertionPoint(op), op.operands
    axes, type_ = list(op.attributes["gather_dims"]), op.result.type
    sizes = _slices_sizes(whole, coordinates, axes, type_.rank, where)
    dynamic = [size for axis, size in enumerate(sizes) if type_.is_dynamic_dim(axis)]
    target = new_buffer_with(create("tensor.empty", where, dynamic, [type_]).result, where)
    source, table = buffer_of(whole, where), buffer_of(coordinates, where)
    inside, point = _loops(sizes, where)
    _move(source, _whole_position(point, table, axes, source, inside), target, point, inside)
    replace_op(op, tensor_of(target, where))


def _scatter(op: ir.Operation) -> None:
    """Coordinates must not repeat. If they do, the last slice wins."""
    where, (slices, whole, coordinates) = ir.InsertionPoint(op), op.operands
    axes = list(op.attributes["scatter_dims"])
    sizes = _slices_sizes(whole, coordinates, axes, slices.type.rank, where)
    for wanted, size in zip(sizes, _sizes(slices, where), strict=True):
        _require(op, _EQUAL, wanted, size)
    source, table = buffer_of(slices, where), buffer_of(coordinates, where)
    target = new_buffer_with(whole, where)
    inside, point = _loops(sizes, where)
    _move(source, point, target, _whole_position(point, table, axes, target, inside), inside)
    replace_op(op, tensor_of(target, where))


def _slices_sizes(
    whole: ir.Value, coordinates: ir.Value, axes: list[int], rank: int, where: ir.InsertionPoint
) -> Indices:
    """The sizes of the gathered tensor. Its `rank` tells whether it keeps `axes`, with size 1."""
    sizes = _sizes(coordinates, where)[:-1]
    keeps_axes = rank == len(sizes) + whole.type.rank
    for axis, size in enumerate(_sizes(whole, where)):
        if axis not in axes or keeps_axes:
            sizes.append(index(1, where) if axis in axes else size)
    return sizes


def _whole_position(
    point: Indices, table: ir.Value, axes: list[int], whole: ir.Value, where: ir.InsertionPoint
) -> Indices:
    """Where the element at `point` of the gathered tensor lies in the whole one."""
    leading, position = point[: table.type.rank - 1], point[table.type.rank - 1 :]
    if len(position) == whole.type.rank:
        position = [value for axis, value in enumerate(position) if axis not in axes]
    for number, axis in enumerate(axes):  # They are in increasing order.
        coordinate = _load(table, [*leading, index(number, where)], where)
        if not isinstance(coordinate.type, ir.IndexType):
            coordinate = create(
                "arith.index_cast", where, [coordinate], [ir.IndexType.get()]
            ).result
        position.insert(axis, coordinate)
    return position


def _sizes(tensor: ir.Value, where: ir.InsertionPoint) -> Indices:
    return [
        create("tensor.dim", where, [tensor, index(axis, where)], [ir.IndexType.get()]).result
        for axis in range(tensor.type.rank)
    ]


def _require(op: ir.Operation, predicate: int, left: ir.Value, right: ir.Value) -> None:
    """Assert what the op leaves undefined otherwise, so that no such run is compared."""
    where, bit = ir.InsertionPoint(op), ir.IntegerType.get_signless(1)
    number = ir.IntegerAttr.get(ir.IntegerType.get_signless(64), predicate)
    holds = create("arith.cmpi", where, [left, right], [bit], predicate=number).result
    message = ir.StringAttr.get(f"the sizes of the operands of '{op.name}' do not fit")
    create("cf.assert", where, [holds], msg=message)


def _loops(sizes: Indices, where: ir.InsertionPoint) -> tuple[ir.InsertionPoint, Indices]:
    """Make a nest with a loop for each size. Returns its body and its counters."""
    zero, one, counters = index(0, where), index(1, where), []
    for size in sizes:
        loop = ir.Operation.create("scf.for", [], [zero, size, one], regions=1, ip=where)
        block = loop.regions[0].blocks.append(ir.IndexType.get())
        where = ir.InsertionPoint(create("scf.yield", ir.InsertionPoint(block)))
        counters.append(block.arguments[0])
    return where, counters


def _load(buffer: ir.Value, position: Sequence[ir.Value], where: ir.InsertionPoint) -> ir.Value:
    return create("memref.load", where, [buffer, *position], [buffer.type.element_type]).result


def _move(
    source: ir.Value, origin: Indices, target: ir.Value, goal: Indices, where: ir.InsertionPoint
) -> None:
    create("memref.store", where, [_load(source, origin, where), target, *goal])


REARRANGINGS: dict[str, Callable[[ir.Operation], None]] = {
    "linalg.pack": _pack,
    "linalg.unpack": _unpack,
    "tensor.gather": _gather,
    "tensor.scatter": _scatter,
}
