"""Finds the temporaries that are used only a tile at a time, and so need only a tile's bytes."""

from collections.abc import Hashable
from typing import NamedTuple

from pydps._analysis.model.function_model import Model
from pydps._analysis.model.iterations import other_iterations
from pydps._analysis.model.order import dominates, enclosing_scopes, lifted
from pydps._analysis.model.storage import Access, Kind, Storage, View
from pydps._analysis.model.subsets import WHOLE, are_disjoint, covers
from pydps._analysis.ops.annotations import needs_free
from pydps._analysis.ops.effects import CERTAIN, FREE, KILL, READ, USE
from pydps._analysis.placement.view_paths import retyping
from pydps._analysis.placement.workspace_plans import fits_a_workspace, workspace_refusal
from pydps._mlir.layouts import Layout
from pydps._options import Options


class Tile(NamedTuple):
    """Slices of one subset of a temporary, oldest first, and the accesses through them."""

    views: dict[View, None]
    accesses: list[Access]

    @property
    def first(self) -> View:
        return next(iter(self.views))

    @property
    def end(self) -> float:
        return lifted(self.accesses[-1].node, self.first.place.scope.depth).end


def tiles_of(model: Model, storage: Storage, options: Options) -> list[Tile]:
    """Tiles that can each have an allocation in place of `storage`. Empty if it is needed whole."""
    is_plain = not (
        storage.why_fixed or storage.aliases or storage.hand_overs or storage.needs_identity
    )
    if storage.kind is not Kind.HEAP or not is_plain or model.relies_on_alignment(storage):
        return []
    tiles = _grouped(storage)
    if tiles and _would_leak(model, storage, options):
        return []
    # Without a workspace, each would be one more call of the allocator.
    if not tiles or (len(tiles) > 1 and not options.workspace) or model.repeats(storage):
        return []
    views = [view for tile in tiles for view in tile.views]
    if not all(map(_takes_a_plain_buffer, views)):
        return []
    if options.workspace and not all(fits_a_workspace(model, tile.first) for tile in tiles):
        return []
    return tiles if _are_independent(model, storage, tiles) else []


def _would_leak(model: Model, storage: Storage, options: Options) -> bool:
    """Outside the default memory space no free is added, so each iteration would leak a tile."""
    buffer = storage.view.value
    is_freed = buffer.type.memory_space is None or storage.frees or needs_free(buffer)
    return not is_freed and workspace_refusal(model, storage, options) is not None


def _grouped(storage: Storage) -> list[Tile]:
    tiles: list[Tile] = []
    latest: dict[Hashable, Tile] = {}
    for access in storage.accesses:
        view = access.view
        while view.parent and view.parent.subset != WHOLE:
            view = view.parent
        if access.effect == FREE or (
            access.effect == KILL and not view.is_defined_before(access.node)
        ):
            continue
        if view.subset == WHOLE:
            return []
        key = view.subset, view.shape, view.layout and view.layout.shape
        tile = latest.get(key)
        if tile is None or not dominates(tile.first.place, view.place):
            tiles.append(tile := Tile({}, []))
            latest[key] = tile
        tile.views[view] = None
        tile.accesses.append(access)
    return tiles


def _takes_a_plain_buffer(view: View) -> bool:
    is_in_a_team = any(scope.construct.is_opaque for scope in enclosing_scopes(view.place))
    if view.layout is None or is_in_a_team:
        return False
    plain = Layout.identity(view.layout.shape)
    return plain.implies(view.layout) or not retyping(view, plain).blocker


def _are_independent(model: Model, storage: Storage, tiles: list[Tile]) -> bool:
    """Whether no value passes from one tile to another, or to the same in another iteration."""
    if len(tiles) == 1 and _is_never_visited_twice(model, storage, tiles[0].first):
        return True
    active: list[Tile] = []
    for tile in sorted(tiles, key=lambda tile: tile.first.place.position):
        active = [other for other in active if other.end >= tile.first.place.position]
        is_apart = all(are_disjoint(other.first.subset, tile.first.subset) for other in active)
        if not (is_apart and _is_overwritten_first(tile)):
            return False
        active.append(tile)
    return True


def _is_never_visited_twice(model: Model, storage: Storage, view: View) -> bool:
    birth = storage.view.place
    inside = (scope for scope in enclosing_scopes(view.place) if not scope.contains(birth))
    return all(
        are_disjoint(view.subset, other.subset(view.subset))
        for scope in inside
        if scope.repeats
        for other in other_iterations(model, scope.construct)
    )


def _is_overwritten_first(tile: Tile) -> bool:
    real = [access for access in tile.accesses if access.effect != USE]
    first = [access for access in real if access.node is real[0].node]
    # In a graph of blocks, another tile's turn may come in between.
    is_in_one_block = all(tile.first.place.scope.contains(access.node) for access in real)
    return (
        is_in_one_block
        and not any(access.effect & READ for access in first)
        and any(
            access.effect & (CERTAIN | KILL)
            and access.is_exact
            and access.node.scope is tile.first.place.scope
            and covers(access.subset, tile.first.subset)
            for access in first
        )
    )
