"""Straight-line code on buffers."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import ExitStack
from operator import itemgetter

from .memory import MemoryWriter
from .views import MemRef, View, plus, times
from .writer import commas, typed

Statement = Callable[[], object]


def _operand(view: View, indexing: str | None = None) -> tuple[str, object, str]:
    return view.name, view.type, commas("ij"[: len(view.shape)]) if indexing is None else indexing


class BufferWriter(MemoryWriter):
    budget = 0

    def statement_weights(self) -> dict[Statement, int]:
        return {
            self.copy_somewhere: 8,
            self.compute_somewhere: 8,
            self.stage_out: 9,
            self.stage_in: 5,
            self.update_staged_copy: 3,
            self.make_view: 6,
            self.load: 3,
            self.store: 3,
            self.clone: 1,
            self.free_early: 2,
            self.allocate_for_later: 2,
            self.carve_from_bytes: 1,
            self.stage_in_another_space: 1,
            self.stage_aligned: 2,
            self.guard: 1,
        }

    def statements(self, how_many: int) -> None:
        for _ in range(how_many):
            if self.budget > 0:
                self.budget -= 1
                self.weighted(self.statement_weights())()

    def some_shape(self) -> tuple[int, ...]:
        return self.recent(self.views).shape if self.chance(60) else self.one_of(self.shapes)

    def allocate_for_later(self) -> None:
        self.allocate(self.some_shape())

    def free_early(self) -> None:
        if self.owned and self.frees:
            self.free(self.owned.pop(self.below(len(self.owned))))

    def copy(self, source: View, target: View) -> None:
        spelling = self.weighted({"memref": 6, "linalg": 2, "generic": 1})
        if spelling == "memref":
            self.line(f"memref.copy {source.name}, {target.name} : {source.type} to {target.type}")
        elif spelling == "linalg":
            self.line(f"linalg.copy ins({source}) outs({target})")
        else:
            loops = ["parallel"] * len(target.shape)
            self.generic([_operand(source)], _operand(target), loops, lambda elements: elements[0])
        self.wrote(target)

    def copy_somewhere(self) -> None:
        source = self.source(self.some_shape())
        self.copy(source, self.destination(source.shape, source))

    def clone(self) -> None:
        source = self.source(self.some_shape())
        if source.type.layout is None:
            name = self.value(f"bufferization.clone {source} to {source.type}")
            clone = self.add(View(name, source.type, (self.new_place(source.shape),)))
            self.owned.append(clone)
            self.wrote(clone)
            self._interfere(source)
            if clone in self.views:
                self.use(clone)

    def compute_somewhere(self) -> None:
        self.compute(self.destination(self.some_shape()))

    def stage_out(self) -> None:
        """Compute in a temporary and copy it away, with a chance of a hazard in between."""
        shape = self.some_shape()
        target = self.destination(shape) if self.chance(60) else None
        temporary = self._temporary(shape, target)
        self.compute(temporary)
        self._interfere(target or temporary)
        if temporary not in self.views:
            return
        if target not in self.views:
            target = None
            temporary = self.make_view(temporary) if self.chance(30) else temporary
        if self.is_readable(temporary):
            self.copy(temporary, target or self.destination(temporary.shape, temporary))
            if self.chance(30):
                self._interfere(temporary)

    def stage_in(self) -> None:
        source = self.source(self.some_shape())
        temporary = self._temporary(source.shape, source)
        self.copy(source, temporary)
        self._interfere(source)
        if temporary in self.views:
            self.elementwise(self.destination(source.shape, temporary), temporary)

    def update_staged_copy(self) -> None:
        home = self.find(self.some_shape(), lambda view: view.writable and self.is_readable(view))
        if home:
            temporary = self._temporary(home.shape, home)
            self.copy(home, temporary)
            self.compute(temporary)
            self._interfere(home)
            if home in self.views and temporary in self.views:
                self.copy(temporary, home)

    def stage_in_another_space(self) -> None:
        source = self.source(self.some_shape())
        type_ = MemRef(self.element, source.shape, space=1)
        first, second = (
            View(self.value(f"memref.alloca() : {type_}"), type_, (self.new_place(source.shape),))
            for _ in range(2)
        )
        self.copy(source, first)
        self._interfere(source)
        self.copy(first, second) if self.chance(50) else self.elementwise(second, first)
        self.copy(second, self.destination(source.shape))

    def stage_aligned(self) -> None:
        """The temporary's users rely on its alignment."""
        source = self.source(self.some_shape())
        temporary = self.allocate(source.shape, aligned=True)
        self.copy(source, temporary) if self.chance(50) else self.compute(temporary)
        if self.chance(50):
            claim = f"memref.assume_alignment {temporary.name}, 64 : {temporary.type}"
            self.use(self.derive(temporary, claim, temporary.type, lambda place: place))
        else:
            origin = self.constants([0] * len(source.shape))
            load = f"memref.load {temporary.name}[{origin}] {{alignment = 64}} : {temporary.type}"
            self.scalars.append(self.combine([self.value(load), self.scalars[-1]]))
        self.use(temporary)

    def print_something(self) -> None:
        self.load()
        self.line(f"vector.print {self.scalars[-1]} : {self.element}")

    def _temporary(self, shape: tuple[int, ...], partner: View | None) -> View:
        if self.chance(75):
            return self.allocate(shape)
        return self.destination(shape, *([partner] if partner else []))

    def _interfere(self, victim: View) -> None:
        kind = self.weighted({"nothing": 5, "anything": 3, "read": 1, "write": 1})
        if kind == "anything":
            self.statements(1 + self.below(2))
        elif kind != "nothing" and victim in self.views:
            alias = self.make_view(victim) if self.chance(50) else victim
            if kind == "write" and alias.writable:
                self.one_of([self.compute, self.store])(alias)
            elif self.is_readable(alias):
                self.elementwise(self.destination(alias.shape, alias), alias)

    def load(self) -> None:
        source = self.source(self.some_shape())
        if self.chance(30):
            at = commas([self.below(size) for size in source.shape])
            loaded = self.value(f"affine.load {source.name}[{at}] : {source.type}")
        else:
            at = self.position(source.shape)
            loaded = self.value(f"memref.load {source.name}[{at}] : {source.type}")
        if self.chance(30):
            self.conditions.append(self.compare(loaded, self.scalar()))
        self.scalars.append(self.combine([loaded, self.scalars[-1]]))

    def observe(self, view: View) -> None:
        """Make the scalar result depend on every element."""
        counters = [self.name("%i") for _ in view.shape]

        def accumulate(axis: int, start: str) -> str:
            if axis == len(counters):
                element = self.value(f"affine.load {view.name}[{commas(counters)}] : {view.type}")
                return self.value(f"arith.sub{self.element[0]} {element}, {start} : {self.element}")
            carried = self.name()
            bounds = f"{counters[axis]} = 0 to {view.shape[axis]}"
            result = self.value(
                f"affine.for {bounds} iter_args({carried} = {start}) -> {self.element} {{"
            )
            with self.region():
                self.line(f"affine.yield {accumulate(axis + 1, carried)} : {self.element}")
            self.line("}")
            return result

        self.scalars.append(accumulate(0, self.scalars[-1]))

    def use(self, view: View) -> None:
        """A value that nothing reads could be wrong unnoticed."""
        way = self.weighted({"copy": 4, "compute": 3, "observe": 2, "later": 2})
        if way == "copy":
            self.copy(view, self.destination(view.shape, view))
        elif way == "compute":
            self.elementwise(self.destination(view.shape, view), view)
        elif way == "observe":
            self.observe(view)

    def store(self, target: View | None = None) -> None:
        target = target or self.destination(self.some_shape())
        if self.chance(30):
            op, at = "affine.store", commas([self.below(size) for size in target.shape])
        else:
            op, at = "memref.store", self.position(target.shape)
        self.line(f"{op} {self.scalar()}, {target.name}[{at}] : {target.type}")

    def compute(self, target: View) -> None:
        """Give every element of the target a value."""
        ways: dict[Callable[[View], None], int] = {
            self.elementwise: 8,
            self._fill: 2,
            self._permute: 3,
            self._contract: 3,
            self._loop_nest: 2,
            self._through_vector: 1,
            self._in_two_halves: 1,
        }
        ways[self._broadcast if len(target.shape) == 2 else self._reduce] = 2
        self.weighted(ways)(target)
        self.wrote(target)

    def elementwise(self, target: View, first: View | None = None) -> None:
        inputs = [first or self.source(target.shape, target, elementwise=True)]
        if self.chance(60):
            inputs.append(self.source(target.shape, target, elementwise=True))
        if len(inputs) == 2 and self.chance(50):
            op = self.one_of(["add", "sub", "mul", "add"])
            self.line(f"linalg.{op} {self._ins(*inputs)} outs({target})")
        else:
            operands = [_operand(view) for view in inputs]
            if len(target.shape) == 2 and self.chance(25):
                across = self.source(target.shape[::-1], target)
                operands.append(_operand(across, "j, i"))
            used = len(operands) + (self.is_readable(target) and self.chance(30))
            loops = ["parallel"] * len(target.shape)
            self.generic(operands, _operand(target), loops, lambda each: self.combine(each[:used]))
        self.wrote(target)

    def _ins(self, *views: View) -> str:
        return f"ins({typed([view.name for view in views], [view.type for view in views])})"

    def _fill(self, target: View) -> None:
        self.line(f"linalg.fill ins({self.scalar()} : {self.element}) outs({target})")
        self.wrote(target)

    def _permute(self, target: View) -> None:
        source = self.source(target.shape[::-1], target)
        if len(target.shape) == 2 and source.type.sizes[::-1] == target.type.sizes:
            self.line(f"linalg.transpose ins({source}) outs({target}) permutation = [1, 0]")
        else:
            indexing = "j, i" if len(target.shape) == 2 else f"{target.shape[0] - 1} - i"
            loops = ["parallel"] * len(target.shape)
            self.generic([_operand(source, indexing)], _operand(target), loops, lambda e: e[0])

    def _broadcast(self, target: View) -> None:
        kept = self.below(2)
        source = self.source((target.shape[kept],), target)
        if source.type.sizes[0] == target.type.sizes[kept]:
            self.line(f"linalg.broadcast ins({source}) outs({target}) dimensions = [{1 - kept}]")
        else:
            inputs = [_operand(source, "ij"[kept])]
            self.generic(inputs, _operand(target), ["parallel"] * 2, lambda each: each[0])

    def _start_accumulating(self, target: View) -> None:
        if not self.is_readable(target) or self.chance(50):
            self._fill(target)

    def _reduce(self, target: View) -> None:
        source = self.source((target.shape[0], self.one_of(self.shapes)[-1]), target)
        self._start_accumulating(target)
        self.generic([_operand(source)], _operand(target), ["parallel", "reduction"], self.combine)

    def _contract(self, target: View) -> None:
        inner = target.shape[0] if self.chance(70) else 2
        left = self.source((target.shape[0], inner), target)
        right = self.source((inner, *target.shape[1:]), target)
        self._start_accumulating(target)
        op = "matmul" if len(target.shape) == 2 else "matvec"
        self.line(f"linalg.{op} {self._ins(left, right)} outs({target})")

    def _loop_nest(self, target: View) -> None:
        """Loops are sequential, so what they read may overlap the target in any way."""
        source = self.source(target.shape)
        counters = [self.name("%i") for _ in target.shape]
        with ExitStack() as regions:
            for counter, size in zip(counters, target.shape, strict=True):
                self.line(f"affine.for {counter} = 0 to {size} {{")
                regions.callback(self.line, "}")
                regions.enter_context(self.region())
            read = list(counters)
            if self.chance(40):
                read[0] = f"{target.shape[0] - 1} - {read[0]}"
            loaded = self.value(f"affine.load {source.name}[{commas(read)}] : {source.type}")
            at = f"{target.name}[{commas(counters)}]"
            self.line(f"affine.store {self.combine([loaded])}, {at} : {target.type}")

    def _through_vector(self, target: View) -> None:
        if math.prod(target.shape) > 16:
            return self.elementwise(target)
        source = self.source(target.shape)
        vector = f"vector<{'x'.join(map(str, target.shape))}x{self.element}>"
        origin = self.constants([0] * len(target.shape))
        if len(target.shape) == 1 and source.type.strides == target.type.strides == (1,):
            read = self.value(f"vector.load {source.name}[{origin}] : {source.type}, {vector}")
            self.line(f"vector.store {read}, {target.name}[{origin}] : {target.type}, {vector}")
            return None
        bounds = f"{{in_bounds = [{commas(['true'] * len(target.shape))}]}}"
        operands = f"{source.name}[{origin}], {self.scalar()} {bounds}"
        read = self.value(f"vector.transfer_read {operands} : {source.type}, {vector}")
        result = self.value(f"{self.arithmetic()} {read}, {read} : {vector}")
        operands = f"{result}, {target.name}[{origin}] {bounds}"
        return self.line(f"vector.transfer_write {operands} : {vector}, {target.type}")

    def _in_two_halves(self, target: View) -> None:
        """What a concatenation becomes."""
        rows, *rest = target.shape
        if rows < 4 or rows % 2:
            return self.elementwise(target)
        shape = (rows // 2, *rest)
        parts = [self.allocate(shape), self.source(shape, target)]
        self.elementwise(parts[0])
        old = target.type
        for part, start in zip(parts, (0, rows // 2), strict=True):
            offset = plus(old.offset, times(start, old.strides[0]))
            new = old.strided(shape, old.strides, offset)
            starts, steps = commas([start, *[0] * len(rest)]), commas([1] * len(shape))
            op = f"memref.subview {target.name}[{starts}] [{commas(shape)}] [{steps}]"
            rows_taken = itemgetter(slice(start, start + shape[0]))
            self.copy(part, self.derive(target, f"{op} : {old} to {new}", new, rows_taken))
        return None
