"""Loop nests that could overwrite their input, and those that read it again afterwards."""

from __future__ import annotations

from .buffer_ops import Statement
from .nests import Axis, NestWriter
from .views import View


class ElementwiseNestWriter(NestWriter):
    def statement_weights(self) -> dict[Statement, int]:
        return super().statement_weights() | {self.chain_nests: 14}

    def elementwise(self, target: View, first: View | None = None) -> None:
        if self.chance(60):
            return super().elementwise(target, first)
        return self._compute_in_a_nest(target, first or self.source(target.shape))

    def chain_nests(self) -> None:
        """Each nest has a new buffer, as after a lowering of one op at a time."""
        current = self.source(self.some_shape())
        sizes = self.some_sizes(current.shape)
        for _ in range(2 + self.below(2)):
            following = self.allocate(current.shape, sizes, "alloc")
            self._compute_in_a_nest(following, current)
            if self.chance(10):
                self.observe(current)
            current = following
        self.use(current)

    def _compute_in_a_nest(self, target: View, source: View) -> None:
        ways = {
            self._at_the_same_index: 10,
            self._at_another_index: 3,
            self._read_after_the_store: 1,
            self._more_than_once: 1,
            self._sum_along_an_axis: 2,
            self._store_elsewhere: 1,
            self._update_part: 1,
        }
        axes = self.axes_over(target.shape)
        self.weighted(ways)(target, source, axes, [axis.counter for axis in axes])
        self.wrote(target)

    def _at_the_same_index(
        self, target: View, source: View, axes: list[Axis], at: list[str]
    ) -> None:
        inputs = [source, *(self.source(target.shape) for _ in range(self.below(2)))]
        are_apart = not any(self.overlap(view, target) for view in inputs)
        with self.nest(axes[::-1] if self.chance(15) else axes, are_apart):
            self.write(self.combine([self.read(view, at) for view in inputs]), target, at)

    def _at_another_index(
        self, target: View, source: View, axes: list[Axis], at: list[str]
    ) -> None:
        positions = [self.elsewhere(at, target.shape), *[at] * self.below(2)]
        with self.nest(axes, not self.overlap(source, target)):
            self.write(self.combine([self.read(source, each) for each in positions]), target, at)

    def _read_after_the_store(
        self, target: View, source: View, axes: list[Axis], at: list[str]
    ) -> None:
        with self.nest(axes, not self.overlap(source, target)):
            first = self.combine([self.read(source, at)]) if self.chance(50) else self.scalar()
            self.write(first, target, at)
            self.write(self.combine([self.read(source, at), self.read(target, at)]), target, at)

    def _more_than_once(self, target: View, source: View, axes: list[Axis], at: list[str]) -> None:
        """One loop's counter is in no index, so each element is read again."""
        axes.insert(self.below(len(axes) + 1), Axis(self.name("%i"), 2))
        with self.nest(axes, False):
            self.write(self.combine([self.read(source, at)]), target, at)

    def _sum_along_an_axis(
        self, target: View, source: View, axes: list[Axis], at: list[str]
    ) -> None:
        self.initialize(target)
        inner = Axis(self.name("%i"), target.shape[-1])
        with self.nest([*axes, inner], False):
            term = self.read(source, [*at[:-1], inner.counter])
            self.write(self.combine([self.read(target, at), term]), target, at)

    def _store_elsewhere(self, target: View, source: View, axes: list[Axis], at: list[str]) -> None:
        self.initialize(target)
        with self.nest(axes, False):
            element = self.combine([self.read(source, at)])
            self.write(element, target, self.elsewhere(at, target.shape))

    def _update_part(self, target: View, source: View, axes: list[Axis], at: list[str]) -> None:
        """The rest of the target keeps its own values, and not the source's."""
        self.initialize(target)
        axes[0] = Axis(at[0], target.shape[0], self.below(2), 1 + self.below(2), self.chance(30))
        with self.nest(axes, not self.overlap(source, target)):
            self.write(self.combine([self.read(source, at)]), target, at)
