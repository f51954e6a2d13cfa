"""The generator's exact knowledge of which memory each memref can refer to."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .writer import Shape, Sizes, commas, known

# Each element of memory is a cell, numbered `storage * STORAGE_CELLS + position`.
STORAGE_CELLS = 256
Place = NDArray[np.int64]


def times(left: int | None, right: int | None) -> int | None:
    if 0 in (left, right):
        return 0
    return None if left is None or right is None else left * right


def plus(left: int | None, right: int | None) -> int | None:
    return None if left is None or right is None else left + right


@dataclass(frozen=True)
class MemRef:
    """`layout` is the strides and the offset, or None for the identity."""

    element: str
    sizes: Sizes
    layout: tuple[Sizes, int | None] | None = None
    space: int = 0

    def __str__(self) -> str:
        shape = "".join(f"{known(size)}x" for size in self.sizes) + self.element
        if self.layout is None:
            return f"memref<{shape}, {self.space}>" if self.space else f"memref<{shape}>"
        strides = commas([known(stride) for stride in self.strides])
        return f"memref<{shape}, strided<[{strides}], offset: {known(self.offset)}>>"

    @property
    def strides(self) -> Sizes:
        if self.layout:
            return self.layout[0]
        return (1,) if len(self.sizes) == 1 else (self.sizes[1], 1)

    @property
    def offset(self) -> int | None:
        return self.layout[1] if self.layout else 0

    @property
    def is_static(self) -> bool:
        return None not in self.sizes

    def strided(self, sizes: Sizes, strides: Sizes, offset: int | None) -> MemRef:
        # MLIR takes this one layout for the identity.
        is_identity = (strides, offset) == ((1,), 0)
        return MemRef(self.element, sizes, None if is_identity else (strides, offset))

    def with_any_layout(self) -> MemRef:
        return replace(self, layout=((None,) * len(self.sizes), None))

    def can_cast_to(self, other: MemRef) -> bool:
        """Given that the sizes are equal at run time."""
        if other.layout is None:
            return self.layout is None
        pairs = zip((*self.strides, self.offset), (*other.strides, other.offset), strict=True)
        return all(theirs in (None, mine) for mine, theirs in pairs)


@dataclass(frozen=True, eq=False)
class View:
    """At run time it is one of `places`. Opposite sides of one swapped pair never overlap."""

    name: str
    type: MemRef
    places: tuple[Place, ...]
    writable: bool = True
    side: tuple[str, int] | None = None

    @property
    def shape(self) -> Shape:
        return self.places[0].shape

    @cached_property
    def cells(self) -> frozenset[int]:
        return frozenset(cell for place in self.places for cell in place.ravel().tolist())

    @cached_property
    def storages(self) -> frozenset[int]:
        return frozenset(cell // STORAGE_CELLS for cell in self.cells)

    def __str__(self) -> str:
        return f"{self.name} : {self.type}"


def whole_storage(storage: int, shape: Shape) -> Place:
    return storage * STORAGE_CELLS + np.arange(math.prod(shape), dtype=np.int64).reshape(shape)


def distinct(places: list[Place]) -> tuple[Place, ...]:
    return tuple({place.tobytes(): place for place in places}.values())


def may_overlap(first: View, second: View, entangled: set[int]) -> bool:
    """The `entangled` storages may overlap one another in any way."""
    if first.side and second.side and first.side[0] == second.side[0] and first.side != second.side:
        return False
    mine, theirs = first.storages & entangled, second.storages & entangled
    return bool(first.cells & second.cells or (mine and theirs and len(mine | theirs) > 1))


def coincide(first: View, second: View) -> bool:
    if first is second:
        return True
    return len(first.places) == len(second.places) == 1 and np.array_equal(
        first.places[0], second.places[0]
    )
