"""Straight-line code on tensors. They are values, so any operand of the right type will do."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from operator import itemgetter

from .writer import Module, Shape, Sizes, Writer, commas, declared, fits, known, typed


@dataclass(frozen=True)
class Tensor:
    name: str
    element: str
    shape: Shape
    sizes: Sizes

    @property
    def type(self) -> str:
        return f"tensor<{''.join(f'{known(size)}x' for size in self.sizes)}{self.element}>"

    def operand(self, indexing: str | None = None) -> tuple[str, object, str]:
        return self.name, self.type, indexing or commas("ij"[: len(self.shape)])

    def __str__(self) -> str:
        return f"{self.name} : {self.type}"


Maker = Callable[[Shape], Tensor | None]


class TensorWriter(Writer):
    uses_affine = False  # MLIR cannot bufferize affine loops and branches.

    def __init__(self, module: Module, shapes: Sequence[Shape], dynamic: int) -> None:
        super().__init__(module)
        self.shapes, self.dynamic = shapes, dynamic
        self.tensors: list[Tensor] = []
        # These are shared between their uses, as they are after CSE.
        self.empties: list[Tensor] = []
        self.fills: list[Tensor] = []

    @contextmanager
    def scope(self) -> Iterator[None]:
        saved = list(self.tensors), list(self.empties), list(self.fills)
        with super().scope():
            yield
        self.tensors, self.empties, self.fills = saved

    def makers(self) -> dict[Maker, int]:
        return {
            self.elementwise: 10,
            self._arithmetic: 2,
            self._fill: 2,
            self._contract: 4,
            self._transpose: 4,
            self._broadcast_or_reduce: 3,
            self._copy: 2,
            self._extract_slice: 4,
            self._insert_slice: 6,
            self._pad: 3,
            self._concat: 3,
            self._reshape: 3,
            self._insert: 3,
            self._select: 1,
            self._through_vector: 1,
            self._through_buffer: 1,
        }

    def some_shape(self) -> Shape:
        return self.recent(self.tensors).shape if self.chance(60) else self.one_of(self.shapes)

    def make(self, shape: Shape) -> Tensor:
        return self.weighted(self.makers())(shape) or self.elementwise(shape)

    def add(self, name: str, shape: Shape, sizes: Sizes) -> Tensor:
        self.tensors.append(Tensor(name, self.element, shape, sizes))
        return self.tensors[-1]

    def like(self, model: Tensor, name: str) -> Tensor:
        return self.add(name, model.shape, model.sizes)

    def new(self, op: str, shape: Shape, sizes: Sizes | None = None) -> Tensor:
        """`op` lacks only its result type."""
        model = Tensor("", self.element, shape, sizes or shape)
        return self.like(model, self.value(f"{op} {model.type}"))

    def cast(self, tensor: Tensor, sizes: Sizes) -> Tensor:
        if tensor.sizes == sizes:
            return tensor
        return self.new(f"tensor.cast {tensor} to", tensor.shape, sizes)

    def pick(self, shape: Shape, sizes: Sizes | None = None) -> Tensor:
        fitting = [tensor for tensor in self.tensors if tensor.shape == shape]
        tensor = self.recent(fitting) if fitting else self._extract_slice(shape)
        tensor = tensor or self._numbered(shape)
        return self.cast(tensor, sizes or tensor.sizes)

    def size(self, number: int) -> str:
        axes = [
            (tensor, axis)
            for tensor in self.tensors
            for axis, size in enumerate(tensor.shape)
            if size == number and tensor.sizes[axis] is None
        ]
        if not axes or self.chance(20):
            return self.computed(number)
        tensor, axis = self.one_of(axes)
        return self.value(f"tensor.dim {tensor.name}, {self.constant(axis)} : {tensor.type}")

    def some_sizes(self, shape: Shape) -> Sizes:
        return tuple(None if self.chance(self.dynamic) else size for size in shape)

    def empty(self, shape: Shape, sizes: Sizes | None = None) -> Tensor:
        fitting = [e for e in self.empties if e.shape == shape and sizes in (None, e.sizes)]
        if fitting and self.chance(70):
            return self.recent(fitting)
        sizes = sizes or self.some_sizes(shape)
        dynamic = [self.size(n) for n, size in zip(shape, sizes, strict=True) if size is None]
        self.new(f"tensor.empty({commas(dynamic)}) :", shape, sizes)
        self.empties.append(self.tensors.pop())
        return self.empties[-1]

    def destination(self, shape: Shape, sizes: Sizes | None = None) -> Tensor:
        """For an op that overwrites all of it."""
        return self.empty(shape, sizes) if self.chance(70) else self.pick(shape, sizes)

    def accumulator(self, shape: Shape) -> Tensor:
        fitting = [fill for fill in self.fills if fill.shape == shape]
        if fitting and self.chance(70):
            return self.recent(fitting)
        return self._fill(shape) if self.chance(60) else self.pick(shape)

    def _structured(self, op: str, inputs: Sequence[Tensor], output: Tensor) -> Tensor:
        ins = typed([tensor.name for tensor in inputs], [tensor.type for tensor in inputs])
        return self.new(f"linalg.{op} ins({ins}) outs({output}) ->", output.shape, output.sizes)

    def _numbered(self, shape: Shape) -> Tensor:
        """Unlike a fill, this shows when elements change places."""
        if self.chance(30):
            rows = [self.literal(self.below(7)) for _ in range(math.prod(shape))]
            if len(shape) == 2:
                rows = [f"[{commas(rows[at :: shape[0]])}]" for at in range(shape[0])]
            return self.new(f"arith.constant dense<[{commas(rows)}]> :", shape)

        def payload(_: list[str]) -> str:
            position = self.value(f"linalg.index {self.below(len(shape))} : index")
            number = self.value(f"arith.index_cast {position} : index to i32")
            if self.element != "i32":
                number = self.value(f"arith.sitofp {number} : i32 to {self.element}")
            return self.combine([number])

        output = self.empty(shape)
        loops = ["parallel"] * len(shape)
        return self.like(output, self.generic([], output.operand(), loops, payload))

    def _fill(self, shape: Shape) -> Tensor:
        output = self.destination(shape)
        op = f"linalg.fill ins({self.scalar()} : {self.element}) outs({output}) ->"
        self.fills.append(self.new(op, shape, output.sizes))
        return self.fills[-1]

    def elementwise(self, shape: Shape, first: Tensor | None = None) -> Tensor:
        inputs = [first or self.pick(shape), *(self.pick(shape) for _ in range(self.below(2)))]
        if len(inputs) == 2 and self.chance(40):
            op = self.one_of(["add", "sub", "mul"])
            return self._structured(op, inputs, self.destination(shape))
        operands = [tensor.operand() for tensor in inputs]
        if len(shape) == 2 and self.chance(25):
            operands.append(self.pick(shape[::-1]).operand("j, i"))
        reads_output = self.chance(20)
        output = self.accumulator(shape) if reads_output else self.destination(shape)
        used, loops = len(operands) + reads_output, ["parallel"] * len(shape)
        name = self.generic(operands, output.operand(), loops, lambda e: self.combine(e[:used]))
        return self.like(output, name)

    def _arithmetic(self, shape: Shape) -> Tensor:
        left = self.pick(shape)
        right = self.pick(shape, left.sizes)
        return self.new(f"{self.arithmetic()} {left.name}, {right.name} :", shape, left.sizes)

    def _select(self, shape: Shape) -> Tensor:
        left = self.pick(shape)
        operands = [self.recent(self.conditions), left.name, self.pick(shape, left.sizes).name]
        return self.new(f"arith.select {commas(operands)} :", shape, left.sizes)

    def _copy(self, shape: Shape) -> Tensor:
        return self._structured("copy", [self.pick(shape)], self.destination(shape))

    def _contract(self, shape: Shape) -> Tensor:
        inner = shape[0] if self.chance(70) else 2
        inputs = [self.pick((shape[0], inner)), self.pick((inner, *shape[1:]))]
        op = "matmul" if len(shape) == 2 else "matvec"
        return self._structured(op, inputs, self.accumulator(shape))

    def _transpose(self, shape: Shape) -> Tensor:
        source = self.pick(shape[::-1])
        output = self.destination(shape, source.sizes[::-1])
        if len(shape) == 2:
            op = f"linalg.transpose ins({source}) outs({output}) permutation = [1, 0]"
            return self.like(output, self.value(op))
        inputs = [source.operand(f"{shape[0] - 1} - i")]
        return self.like(
            output, self.generic(inputs, output.operand(), ["parallel"], itemgetter(0))
        )

    def _broadcast_or_reduce(self, shape: Shape) -> Tensor:
        if len(shape) == 1:
            inputs = [self.pick((shape[0], self.one_of(self.shapes)[-1])).operand()]
            output, loops = self.accumulator(shape), ["parallel", "reduction"]
            return self.like(output, self.generic(inputs, output.operand(), loops, self.combine))
        kept, output = self.below(2), self.destination(shape)
        source = self.pick((shape[kept],), (output.sizes[kept],))
        op = f"linalg.broadcast ins({source}) outs({output}) dimensions = [{1 - kept}]"
        return self.like(output, self.value(op))

    def _window(self, whole: Shape, part: Shape, sizes: Sizes) -> str:
        extents = list(part)
        texts = [size or self.size(number) for number, size in zip(part, sizes, strict=True)]
        if len(part) < len(whole):
            dropped = self.one_of([axis for axis in (0, 1) if whole[1 - axis] >= part[0]])
            extents.insert(dropped, 1)
            texts.insert(dropped, 1)
        starts, steps = [], []
        for extent, room in zip(extents, whole, strict=True):
            steps.append(2 if 1 < 2 * extent - 1 <= room and self.chance(25) else 1)
            starts.append(self.offset(room - 1 - steps[-1] * (extent - 1))[1].name)
        return f"[{commas(starts)}] [{commas(texts)}] [{commas(steps)}]"

    def _extract_slice(self, shape: Shape) -> Tensor | None:
        larger = [t for t in self.tensors if t.shape != shape and fits(shape, t.shape)]
        if not larger:
            return None
        source, sizes = self.recent(larger), self.some_sizes(shape)
        window = self._window(source.shape, shape, sizes)
        op = f"tensor.extract_slice {source.name}{window} : {source.type} to"
        return self.new(op, shape, sizes)

    def _insert_slice(self, shape: Shape) -> Tensor:
        part_shape = self.one_of([s for s in self.shapes if fits(s, shape)] or [shape])
        target = self.accumulator(shape) if self.chance(30) else self.pick(shape)
        if self.chance(40):  # Take a part out, update it and put it back, or elsewhere.
            window = self._window(shape, part_shape, part_shape)
            op = f"tensor.extract_slice {target.name}{window} : {target.type} to"
            part = self.cast(self.elementwise(part_shape, self.new(op, part_shape)), part_shape)
            window = window if self.chance(70) else self._window(shape, part_shape, part_shape)
        else:
            part = self.elementwise(part_shape) if self.chance(60) else self.pick(part_shape)
            window = self._window(shape, part_shape, part.sizes)
        op = f"tensor.insert_slice {part.name} into {target.name}{window} : {part.type} into"
        return self.new(op, shape, target.sizes)

    def _pad(self, shape: Shape) -> Tensor | None:
        smaller = [s for s in self.shapes if len(s) == len(shape) and s != shape and fits(s, shape)]
        if not smaller:
            return None
        inner = self.one_of(smaller)
        source = self.elementwise(inner) if self.chance(50) else self.pick(inner)
        margins = [outer - size for outer, size in zip(shape, inner, strict=True)]
        low = [self.below(margin + 1) for margin in margins]
        high = [margin - below for margin, below in zip(margins, low, strict=True)]
        sizes = tuple(size and outer for size, outer in zip(source.sizes, shape, strict=True))
        name = self.value(f"tensor.pad {source.name} low[{commas(low)}] high[{commas(high)}] {{")
        counters = [self.name("%i") for _ in shape]
        self.line(f"^bb0({declared(counters, ['index'] * len(shape))}):")
        with self.region():
            self.line(f"tensor.yield {self.scalar()} : {self.element}")
        padded = self.add(name, shape, sizes)
        self.line(f"}} : {source.type} to {padded.type}")
        return padded

    def _concat(self, shape: Shape) -> Tensor | None:
        axis = self.below(len(shape))
        if shape[axis] < 4:
            return None
        first = self.one_of([2, shape[axis] // 2])
        shapes = [(*shape[:axis], n, *shape[axis + 1 :]) for n in (first, shape[axis] - first)]
        parts = [self.elementwise(each) if self.chance(50) else self.pick(each) for each in shapes]
        names, types = commas([p.name for p in parts]), commas([p.type for p in parts])
        is_open = any(part.sizes[axis] is None for part in parts)
        sizes = tuple(None if at == axis and is_open else size for at, size in enumerate(shape))
        return self.new(f"tensor.concat dim({axis}) {names} : ({types}) ->", shape, sizes)

    def _reshape(self, shape: Shape) -> Tensor | None:
        total = math.prod(shape)
        if len(shape) == 2:
            source = self.pick((total,), (total,))
            groups = f"[[0, 1]] output_shape [{commas(shape)}]"
            op = f"tensor.expand_shape {source.name} {groups} : {source.type} into"
            return self.new(op, shape)
        matrices = [t for t in self.tensors if len(t.shape) == 2 and math.prod(t.shape) == total]
        if not matrices:
            return None
        source = self.recent(matrices)
        op = f"tensor.collapse_shape {source.name} [[0, 1]] : {source.type} into"
        return self.new(op, shape, (None,) if None in source.sizes else shape)

    def _insert(self, shape: Shape) -> Tensor:
        source, target = self.pick(self.some_shape()), self.pick(shape)
        at = self.position(source.shape)
        element = self.value(f"tensor.extract {source.name}[{at}] : {source.type}")
        if self.chance(30):
            self.conditions.append(self.compare(element, self.scalar()))
        self.scalars.append(self.combine([element, self.scalars[-1]]))
        op = f"tensor.insert {self.scalars[-1]} into {target.name}[{self.position(shape)}] :"
        return self.new(op, shape, target.sizes)

    def _through_vector(self, shape: Shape) -> Tensor:
        source, target = self.pick(shape), self.pick(shape)
        vector, bounds = f"vector<2x{self.element}>", "{in_bounds = [true]}"
        room = (*shape[:-1], shape[-1] - 1)
        operands = f"{source.name}[{self.position(room)}], {self.scalar()} {bounds}"
        read = self.value(f"vector.transfer_read {operands} : {source.type}, {vector}")
        operands = f"{read}, {target.name}[{self.position(room)}] {bounds}"
        return self.new(f"vector.transfer_write {operands} : {vector},", shape, target.sizes)

    def _through_buffer(self, shape: Shape) -> Tensor:
        """What partial bufferization leaves."""
        source = self.pick(shape, shape)
        type_ = source.type.replace("tensor", "memref")
        given = self.value(
            f"bufferization.to_buffer {source.name} read_only : {source.type} to {type_}"
        )
        own = self.value(f"memref.alloc() : {type_}")
        self.line(f"memref.copy {given}, {own} : {type_} to {type_}")
        self.line(f"memref.store {self.scalar()}, {own}[{self.position(shape)}] : {type_}")
        return self.new(f"bufferization.to_tensor {own} : {type_} to", shape)
