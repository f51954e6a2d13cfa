"""Loop nests that only copy, and those that look as if they did."""

from __future__ import annotations

from dataclasses import replace

from .buffer_ops import Statement
from .nests import Axis, NestWriter
from .views import MemRef, View

# Another element type, and the ops that convert to it and back.
_CONVERSIONS = {
    "f32": ("i32", "arith.bitcast", "arith.bitcast"),
    "f64": ("f32", "arith.truncf", "arith.extf"),
    "i32": ("i8", "arith.trunci", "arith.extui"),
}


class CopyNestWriter(NestWriter):
    def statement_weights(self) -> dict[Statement, int]:
        return super().statement_weights() | {
            self.stage_a_window: 6,
            self.shift_in_place: 3,
            self.stage_as_another_type: 2,
            self.stage_flattened: 2,
        }

    def copy(self, source: View, target: View) -> None:
        ways = {
            super().copy: 10,
            self._copy_all: 12,
            self._copy_in_tiles: 1,
            self._copy_to_other_places: 3,
            self._copy_some: 4,
            self._copy_and_more: 2,
        }
        self.weighted(ways)(source, target)
        self.wrote(target)

    def _copy_all(self, source: View, target: View) -> None:
        axes = self.axes_over(target.shape)
        position = [axis.counter for axis in axes]
        if self.chance(10):
            position[0] = f"{target.shape[0] - 1} - {position[0]}"
        with self.nest(axes[::-1] if self.chance(20) else axes, True):
            self.write(self.read(source, position), target, position)

    def _copy_in_tiles(self, source: View, target: View) -> None:
        """With an odd size, the last row stays as it was."""
        rows, axes = target.shape[0], self.axes_over(target.shape)
        if rows % 2:
            self.initialize(target)
        outer = Axis(self.name("%i"), rows - rows % 2, step=2)
        axes[0] = replace(axes[0], low=outer.counter, high=f"{outer.counter} + 2")
        position = [axis.counter for axis in axes]
        with self.nest([outer, *axes], False):
            self.write(self.read(source, position), target, position)

    def _copy_to_other_places(self, source: View, target: View) -> None:
        axes = self.axes_over(target.shape)
        position = [axis.counter for axis in axes]
        with self.nest(axes, True):
            self.write(self.read(source, self.elsewhere(position, target.shape)), target, position)

    def _copy_some(self, source: View, target: View) -> None:
        self.initialize(target)
        axes, origin, goal = self._part_of(target.shape)
        with self.nest(axes, True):
            self.write(self.read(source, origin), target, goal)

    def _part_of(self, shape: tuple[int, ...]) -> tuple[list[Axis], list[str], list[str]]:
        """Loops over some elements, where they are read, and where they are written."""
        axes, number = self.axes_over(shape), self.below(len(shape))
        origin, goal = [axis.counter for axis in axes], [axis.counter for axis in axes]
        axis, size = axes[number], shape[number]
        kinds = {"window": 4, "bounds": 2, "step": 2, "stride": 2, "maybe none": 2, "none": 1}
        is_square = len(shape) == 2 and shape[0] <= shape[1]
        kind = self.weighted(kinds | ({"triangle": 3, "diagonal": 1} if is_square else {}))
        if kind == "window":
            axes[number] = replace(axis, high=(extent := max(size - 1 - self.below(2), 1)))
            for position in (origin, goal):
                position[number] += f" + {self.below(size - extent + 1)}"
        elif kind == "bounds":
            axes[number] = replace(axis, low=self.below(2), high=size - self.below(2))
        elif kind == "step":
            axes[number] = replace(axis, low=self.below(2), step=2)
        elif kind == "stride":
            axes[number] = replace(axis, high=(size + 1) // 2)
            for position in self.one_of([[origin], [goal], [origin, goal]]):
                position[number] += " * 2"
        elif kind == "maybe none":
            axes[number] = replace(axis, may_be_empty=True)
        elif kind == "none":
            axes[number] = replace(axis, low=self.one_of([0, size]), high=0)
        elif kind == "triangle":
            bound = self.one_of([{"low": origin[0]}, {"high": f"{origin[0]} + {self.below(2)}"}])
            axes[1] = replace(axes[1], **bound)
        else:
            return axes[:1], origin[:1] * 2, goal[:1] * 2
        return axes, origin, goal

    def _copy_and_more(self, source: View, target: View) -> None:
        """The body has a guard, a second store, or another use of what it loads."""
        kind = self.one_of(["guard", "second store", "other use"])
        other = self.allocate(target.shape) if kind == "other use" else target
        if kind == "guard":
            self.initialize(target)
        axes = self.axes_over(target.shape)
        position = [axis.counter for axis in axes]
        with self.nest(axes, kind != "second store"):
            element = self.read(source, position)
            if kind == "guard":
                self.line(f"scf.if {self.compare(element, self.scalar())} {{")
                with self.region():
                    self.write(element, target, position)
                self.line("}")
            else:
                self.write(element, target, position)
                self.write(element, other, position if other != target else ["0"] * len(axes))
        if other != target:
            self.wrote(other)
            self.observe(other)

    def stage_a_window(self) -> None:
        """Only the part of the temporary that the first nest writes ever has a value."""
        source = self.source(self.some_shape())
        temporary, target = self.allocate(source.shape), self.destination(source.shape)
        self.views.remove(temporary)
        if target is temporary:
            target = self.allocate(source.shape)
        self.initialize(target)
        axes, origin, goal = self._part_of(source.shape)
        axes = [replace(axis, may_be_empty=False) for axis in axes]
        with self.nest(axes, True):
            self.write(self.read(source, origin), temporary, goal)
        self.disturb(source)
        with self.nest(axes, True):
            element = self.read(temporary, goal)
            element = self.combine([element]) if self.chance(50) else element
            self.write(element, target, self.one_of([origin, goal]))
        self.use(target)

    def shift_in_place(self) -> None:
        """Upwards, the loop spreads the first element, which no copy of a window does."""
        buffer = self.destination(self.some_shape())
        self.initialize(buffer)
        source = buffer
        if self.chance(50):
            self.copy(buffer, source := self.allocate(buffer.shape))
        axes, number = self.axes_over(buffer.shape), self.below(len(buffer.shape))
        axes[number] = replace(axes[number], high=buffer.shape[number] - 1)
        positions = [[axis.counter for axis in axes] for _ in range(2)]
        self.one_of(positions)[number] += " + 1"
        with self.nest(axes, source is not buffer):
            self.write(self.read(source, positions[0]), buffer, positions[1])
        self.use(buffer)

    def stage_as_another_type(self) -> None:
        source = self.source(self.some_shape())
        narrow, down, up = _CONVERSIONS[self.element]
        type_ = MemRef(narrow, source.shape)
        temporary = View(
            self.value(f"memref.alloc() : {type_}"), type_, (self.new_place(source.shape),)
        )
        self.owned.append(temporary)
        target = self.destination(source.shape)
        for origin, goal, op in ((source, temporary, down), (temporary, target, up)):
            axes = self.axes_over(source.shape)
            position = [axis.counter for axis in axes]
            with self.nest(axes, True):
                types = f"{origin.type.element} to {goal.type.element}"
                element = self.value(f"{op} {self.read(origin, position)} : {types}")
                self.write(element, goal, position)
        self.wrote(target)
        self.use(target)

    def stage_flattened(self) -> None:
        """A matrix goes to a vector by rows, which is a reshape, or by columns."""
        source = self.source(self.some_shape())
        if len(source.shape) == 2:
            (rows, columns), axes = source.shape, self.axes_over(source.shape)
            flat, (i, j) = self.allocate((rows * columns,)), (axis.counter for axis in axes)
            at = f"{i} * {columns} + {j}" if self.chance(70) else f"{j} * {rows} + {i}"
            with self.nest(axes, True):
                self.write(self.read(source, [i, j]), flat, [at])
            self.wrote(flat)
            self.disturb(source)
            self.use(flat)
