"""Spells pack, unpack, gather and scatter element by element, since none has a form on buffers.

MLIR can lower only the first two, only with static tiles, and through a padded copy.
"""

from collections.abc import Sequence

from mlir import ir

from pydps._analysis.ops.chains import MATERIALIZE
from pydps._analysis.ops.tensor_values import TO_BUFFER, TO_TENSOR, dynamic_dims
from pydps._mlir.building import Builder, integer, replace_op
from pydps._mlir.layouts import plain_type
from pydps._mlir.ops import DYNAMIC

_LESS = 2  # A predicate of `arith.cmpi`.


def spell_pack(pack: ir.Operation) -> None:
    source, destination = pack.operands[0], pack.operands[1]
    rank, tiles = source.type.rank, _tiles_of(pack)
    builder, point = _generate(
        pack, Builder.before(pack).dynamic_sizes(destination, pack.result.type)
    )
    outer = dict(zip(_outer_order(pack, rank), point, strict=False))
    indices = [outer[axis] for axis in range(rank)]
    for (axis, tile), inner in zip(tiles.items(), point[rank:], strict=True):
        indices[axis] = _arith(builder, "addi", _arith(builder, "muli", indices[axis], tile), inner)
    if not pack.attributes["operandSegmentSizes"][2]:
        builder.op("tensor.yield", [_extract(builder, source, indices)])
    else:
        is_inside = builder.all_of((indices[n], _LESS, builder.dim(source, n)) for n in tiles)
        branch = builder.op("scf.if", [is_inside], [source.type.element_type], regions=2)
        inside, outside = (Builder.in_new_block(region)[0] for region in branch.regions)
        inside.op("scf.yield", [_extract(inside, source, indices)])
        outside.op("scf.yield", [pack.operands[2]])
        builder.op("tensor.yield", [branch.result])
    pack.erase()


def spell_unpack(unpack: ir.Operation) -> None:
    source, destination = unpack.operands[0], unpack.operands[1]
    tiles, sizes = (
        _tiles_of(unpack),
        Builder.before(unpack).dynamic_sizes(destination, unpack.result.type),
    )
    builder, point = _generate(unpack, sizes)
    outer = [
        _arith(builder, "divui", point[axis], tiles[axis]) if axis in tiles else point[axis]
        for axis in _outer_order(unpack, len(point))
    ]
    inner = [_arith(builder, "remui", point[axis], tile) for axis, tile in tiles.items()]
    builder.op("tensor.yield", [_extract(builder, source, outer + inner)])
    unpack.erase()


def _tiles_of(op: ir.Operation) -> dict[int, ir.Value]:
    """The size of the tile along each tiled axis, in the order of the inner axes."""
    builder, known = Builder.before(op), list(op.attributes["static_inner_tiles"])
    dynamic = list(op.operands)[len(op.operands) - known.count(DYNAMIC) :]
    sizes = (dynamic.pop(0) if size == DYNAMIC else builder.index(size) for size in known)
    return dict(zip(op.attributes["inner_dims_pos"], sizes, strict=True))


def _outer_order(op: ir.Operation, rank: int) -> Sequence[int]:
    return list(op.attributes.get("outer_dims_perm") or ()) or range(rank)


def spell_gather(gather: ir.Operation) -> None:
    (table, coordinates), type_ = gather.operands, gather.result.type
    chosen, before = list(gather.attributes["gather_dims"]), Builder.before(gather)
    origins = [(coordinates, axis) for axis in range(coordinates.type.rank - 1)]
    origins += [(table, axis) for axis in _slice_axes(type_, table, coordinates, chosen)]
    builder, point = _generate(gather, [before.dim(*origins[n]) for n in dynamic_dims(type_)])
    indices = _in_table(builder, point, type_, table, coordinates, chosen)
    builder.op("tensor.yield", [_extract(builder, table, indices)])
    gather.erase()


def spell_scatter(scatter: ir.Operation) -> None:
    """A generic without outputs stores each element of the source into a copy of the table."""
    source, table, coordinates = scatter.operands
    outside, rank = Builder.before(scatter), source.type.rank
    empty = outside.value("tensor.empty", outside.dynamic_sizes(table), table.type)
    buffer = outside.value(TO_BUFFER, [empty], plain_type(table.type))
    outside.op(MATERIALIZE, [table, buffer], [], {"writable": ir.UnitAttr.get()})
    attributes = {
        "indexing_maps": ir.ArrayAttr.get([ir.AffineMapAttr.get(ir.AffineMap.get_identity(rank))]),
        "iterator_types": ir.ArrayAttr.get(
            [ir.Attribute.parse("#linalg.iterator_type<parallel>")] * rank
        ),
        "operandSegmentSizes": ir.DenseI32ArrayAttr.get([1, 0]),
    }
    generic = outside.op("linalg.generic", [source], [], attributes, regions=1)
    builder, (element,) = Builder.in_new_block(generic.regions[0], [source.type.element_type])
    point = [
        builder.value("linalg.index", [], ir.IndexType.get(), dim=integer(n)) for n in range(rank)
    ]
    chosen = list(scatter.attributes["scatter_dims"])
    indices = _in_table(builder, point, source.type, table, coordinates, chosen)
    builder.op("memref.store", [element, buffer, *indices])
    builder.op("linalg.yield")
    replace_op(scatter, outside.value(TO_TENSOR, [buffer], table.type, restrict=ir.UnitAttr.get()))


def _slice_axes(
    slices: ir.Type, table: ir.Value, coordinates: ir.Value, chosen: list[int]
) -> list[int]:
    """The table's axes behind the last ones of `slices`, which may leave out the `chosen` ones."""
    has_all = slices.rank == coordinates.type.rank - 1 + table.type.rank
    return [axis for axis in range(table.type.rank) if has_all or axis not in chosen]


def _in_table(
    builder: Builder,
    point: list[ir.Value],
    slices: ir.Type,
    table: ir.Value,
    coordinates: ir.Value,
    chosen: list[int],
) -> list[ir.Value]:
    """Where in `table` a point of the gathered or scattered `slices` lies."""
    batch, index = coordinates.type.rank - 1, ir.IndexType.get()
    indices = dict(zip(_slice_axes(slices, table, coordinates, chosen), point[batch:], strict=True))
    for number, axis in enumerate(chosen):
        found = _extract(builder, coordinates, [*point[:batch], builder.index(number)])
        indices[axis] = (
            found if found.type == index else builder.value("arith.index_cast", [found], index)
        )
    return [indices[axis] for axis in range(table.type.rank)]


def _generate(op: ir.Operation, sizes: list[ir.Value]) -> tuple[Builder, list[ir.Value]]:
    """Have a `tensor.generate` stand for `op`. Gives a builder for its body, and its indices."""
    generate = Builder.before(op).op("tensor.generate", sizes, [op.result.type], regions=1)
    op.result.replace_all_uses_with(generate.result)
    return Builder.in_new_block(
        generate.regions[0], [ir.IndexType.get()] * generate.result.type.rank
    )


def _extract(builder: Builder, tensor: ir.Value, indices: Sequence[ir.Value]) -> ir.Value:
    return builder.value("tensor.extract", [tensor, *indices], tensor.type.element_type)


def _arith(builder: Builder, name: str, left: ir.Value, right: ir.Value) -> ir.Value:
    return builder.value(f"arith.{name}", [left, right], left.type)
