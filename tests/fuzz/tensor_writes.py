"""Writes that leave some elements alone, and tensors that come from buffers and globals."""

from __future__ import annotations

from operator import itemgetter
from typing import Any

import numpy as np

from .meaning import updated
from .tensor_ops import Maker, TensorWriter
from .tensor_values import Tensor, Window
from .writer import Shape, commas


def _spread(array: Any) -> Any:
    return updated(array, slice(1, None, 2), array[: len(array) // 2])


class PartialWriter(TensorWriter):
    def makers(self) -> dict[Maker, int]:
        makers = super().makers() | {
            self._through_vector: 6,
            self._skip_elements: 2,
            self._reduce_nothing: 1,
            self._through_buffer: 2,
            self._store_beside_a_tensor: 1,
            self._spread_in_own_buffer: 1,
            self._spread_in_shared_output: 1,
            self._load_in_a_body: 1,
            self._broadcast_an_update: 1,
        }
        return makers if self.is_concurrent else makers | {self._through_global: 3}

    def _through_vector(self, shape: Shape) -> Tensor:
        source, target = self.pick(shape), self.pick(shape)
        width = self.one_of([min(2, shape[-1]), shape[-1], shape[-1]])
        vector, room = f"vector<{width}x{self.element}>", (*shape[:-1], shape[-1] - width + 1)
        # MLIR has folds for a vector that is all of its tensor.
        if room == (1,):
            source, target = self.cast(source, shape), self.cast(target, shape)
        start, bounds = self.place(room), "{in_bounds = [true]}"
        operands = f"{source.name}[{commas(start)}], {self.scalar()} {bounds}"
        text = f"vector.transfer_read {operands} : {source.type}, {vector}"
        read = self.value(
            text, lambda array, *at: array[at[:-1]][at[-1] :][:width], source.name, *start
        )

        kind = self.weighted({"whole": 2, "past the end": 1, "mask operand": 2, "mask region": 2})
        start, length = self.place(shape if kind == "past the end" else room), str(width)
        operands, mask = f"{read}, {target.name}[{commas(start)}]", f"vector<{width}xi1>"
        if kind.startswith("mask"):
            length = self.place((width + 1,))[0]
            lanes = self.value(f"vector.create_mask {length} : {mask}")
            operands += f", {lanes}" if kind == "mask operand" else ""
        text = f"vector.transfer_write {operands} {bounds * (kind != 'past the end')} : {vector},"
        if kind == "mask region":
            text = f"vector.mask {lanes} {{ {text} {target.type} }} : {mask} ->"

        def meaning(array: Any, values: Any, length: int, *at: int) -> Any:
            values = values[: min(length, shape[-1] - at[-1])]
            return updated(array, (*at[:-1], slice(at[-1], at[-1] + len(values))), values)

        return self.new(text, shape, target.sizes, meaning, target, read, length, *start)

    def _skip_elements(self, shape: Shape) -> Tensor | None:
        """Write the diagonal of a matrix, or every other element of a vector."""
        if shape[0] != shape[-1] or (len(shape) == 1 and shape[0] % 2):
            return None
        source = self.pick((shape[0] // (3 - len(shape)),))
        output = self.pick(shape)
        operand = output.operand("i, i" if len(shape) == 2 else "i * 2 + 1")
        return self.like(
            output, self.generic([source.operand()], operand, ["parallel"], itemgetter(0))
        )

    def _reduce_nothing(self, shape: Shape) -> Tensor:
        nothing, output = self.empty((0,)), self.pick(shape)
        loops = [*["parallel"] * len(shape), "reduction"]
        inputs = [nothing.operand("ijk"[len(shape)])]

        def payload(elements: list[str]) -> str:
            if self.chance(40):
                self.combine(elements)  # A use of the output that does not last.
            return elements[0]

        return self.like(output, self.generic(inputs, output.operand(), loops, payload))

    def _broadcast_an_update(self, shape: Shape) -> Tensor | None:
        if len(shape) != 2:
            return None
        row, others = self.pick(shape[:1]), self.pick(shape)
        row = self.like(row, self.generic([], row.operand(), ["parallel"], self.combine))
        self.tensors.pop()  # Fusion wants a producer with one use.
        output, inputs = self.destination(shape), [others.operand(), row.operand()]
        name = self.generic(
            inputs, output.operand(), ["parallel"] * 2, lambda e: self.combine(e[:2])
        )
        return self.like(output, name)

    def _load_in_a_body(self, shape: Shape) -> Tensor:
        """The buffer changes between the op that reads it and that op's consumer."""
        source, loops = self.pick(shape, shape), ["parallel"] * len(shape)
        own, at = self.new_buffer_with(source), [self.constant(0)] * len(shape)

        def payload(elements: list[str]) -> str:
            text = f"memref.load {own}[{commas(at)}] : {source.buffer_type}"
            return self.combine([elements[0], self.value(text, lambda array: array.flat[0], own)])

        output = self.empty(shape)
        loaded = self.like(
            output, self.generic([source.operand()], output.operand(), loops, payload)
        )
        self.store(self.scalar(), own, source, at)
        self.line(f"memref.dealloc {own} : {source.buffer_type}")
        self.tensors.pop()
        return self.elementwise(shape, loaded)

    def _store_beside_a_tensor(self, shape: Shape) -> Tensor:
        """A store to the result of a `to_buffer` leaves the tensor as it was."""
        source = self.elementwise(shape)
        source = self.cast(source, shape)
        text = f"bufferization.to_buffer {source} to {source.buffer_type}"
        own, at = self.value(text, np.copy, source.name), self.place(shape)
        self.store(self.scalar(), own, source, at)
        text = f"memref.load {own}[{commas(at)}] : {source.buffer_type}"
        stored = self.value(text, lambda array, *at: array[at], own, *at)
        self.scalars.append(self.combine([stored, self.scalars[-1]]))
        return self.like(source, source.name)

    def _head_of(self, source: Tensor) -> tuple[Tensor, str]:
        """Its first half, and a window of every other element for that to go to."""
        half = source.shape[0] // 2
        head = self.take(source, Window(["0"], [half], [half], [1]), (half,), (half,))
        return head, f"[1] [{half}] [2]"

    def _spread_in_own_buffer(self, shape: Shape) -> Tensor | None:
        if len(shape) != 1 or shape[0] < 4:
            return None
        source = self.pick(shape, shape)
        own, type_ = self.new_buffer_with(source), source.buffer_type
        with self.scope():
            wrap = f"bufferization.to_tensor {own} restrict : {type_} to"
            head, window = self._head_of(self.new(wrap, shape, None, np.copy, own))
        odd = f"memref<{head.shape[0]}x{self.element}, strided<[2], offset: 1>>"
        target = self.value(f"memref.subview {own}{window} : {type_} to {odd}")
        self.line(
            f"bufferization.materialize_in_destination {head.name} in writable {target}"
            f" : ({head.type}, {odd}) -> ()"
        )
        return self.new(f"bufferization.to_tensor {own} : {type_} to", shape, None, _spread, source)

    def _spread_in_shared_output(self, shape: Shape) -> Tensor | None:
        if len(shape) != 1 or shape[0] < 4:
            return None
        source, shared = self.pick(shape, shape), self.name()
        outputs = f"shared_outs({shared} = {source.name}) -> {source.type}"
        name = self.value(
            f"scf.forall ({self.name('%i')}) in (1) {outputs} {{", _spread, source.name
        )
        self.means([shared], lambda frame: [frame[source.name]])
        with self.region(), self.scope():
            head, window = self._head_of(self.like(source, shared))
            insert = f"{head.name} into {shared}{window} : {head.type} into {source.type}"
            self.line(f"scf.forall.in_parallel {{ tensor.parallel_insert_slice {insert} }}")
        self.line("}")
        return self.like(source, name)

    def new_buffer_with(self, source: Tensor) -> str:
        type_ = source.buffer_type
        given = self.value(
            f"bufferization.to_buffer {source.name} read_only : {source.type} to {type_}"
        )
        own = self.value(f"memref.alloc() : {type_}", np.copy, source.name)
        self.line(f"memref.copy {given}, {own} : {type_} to {type_}")
        return own

    def store(self, element: str, buffer: str, model: Tensor, at: list[str]) -> None:
        self.line(f"memref.store {element}, {buffer}[{commas(at)}] : {model.buffer_type}")
        self.does(lambda frame: frame[buffer].__setitem__(tuple(frame.read(at)), frame[element]))

    def _through_buffer(self, shape: Shape) -> Tensor:
        """What partial bufferization leaves. The tensor may be made before the store."""
        source = self.pick(shape, shape)
        own, element, at = self.new_buffer_with(source), self.scalar(), self.place(shape)
        is_early = self.chance(40)
        if not is_early:
            self.store(element, own, source, at)
        tensor = self.new(f"bufferization.to_tensor {own} : {source.buffer_type} to", shape, None)
        if is_early:
            self.store(element, own, source, at)
        self.means([tensor.name], lambda frame: [frame[own].copy()])
        return tensor

    def _through_global(self, shape: Shape) -> Tensor:
        """Load a global, and perhaps give it another value."""
        symbol = "@g" + "x".join(map(str, shape))
        type_ = Tensor("", self.element, shape, shape).type
        if symbol not in self.module.state:
            text, self.module.state[symbol] = self.some_numbers(shape)
            declaration = f"ml_program.global private mutable {symbol}({text} : {type_}) : {type_}"
            self.module.symbols.append(declaration)
        old = self.new(f"ml_program.global_load {symbol} :", shape, None)
        self.means([old.name], lambda frame: [frame.state[symbol]])
        if self.chance(70):
            with self.concurrently():
                new = self.cast(self.make(shape) if self.chance(70) else self.pick(shape), shape)
            self.line(f"ml_program.global_store {symbol} = {new}")
            self.does(lambda frame: frame.state.update({symbol: frame[new.name]}))
        return self.like(old, old.name)
