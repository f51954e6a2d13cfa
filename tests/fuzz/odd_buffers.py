"""Buffers as few programs use them: repeated elements, guards, lent addresses, helpers."""

from __future__ import annotations

import math
from dataclasses import replace

from .buffer_ops import BufferWriter, Statement
from .views import MemRef, View
from .writer import Shape, commas

_TOO_MUCH_STACK = 300_000


class OddBufferWriter(BufferWriter):
    def statement_weights(self) -> dict[Statement, int]:
        odd = (
            self.copy_to_one_element,
            self.copy_if_it_fits,
            self.copy_unranked,
            self.copy_then_release,
            self.reach_past_a_view,
            self.reach_past_a_result,
            self.pass_one_buffer_twice,
            self.pass_aligned,
            self.find_result_in_memory,
            self.use_stack_if_small,
            self.allocate_under_guard,
            self.store_at_wrapped_index,
        )
        return super().statement_weights() | dict.fromkeys(odd, 1)

    def _computed(self, shape: Shape, kind: str = "alloc", aligned: bool = False) -> View:
        buffer = self.allocate(shape, shape, kind, aligned)
        self.compute(buffer)
        return buffer

    def _row(self) -> Shape:
        return (self.one_of(self.shapes)[-1],)

    def _helper(self, signature: str, *lines: str) -> str:
        symbol = self.name("@h")
        body = "".join(f"  {line}\n" for line in lines)
        self.module.symbols.append(f"func.func private {symbol}{signature} {{\n{body}}}")
        return symbol

    def copy_to_one_element(self) -> None:
        """All elements of the source are equal, so the order of the writes does not matter."""
        (size,), cell = self._row(), self._computed((1,))
        row, repeated = MemRef(self.element, (size,)), MemRef(self.element, (size,), ((0,), 0))
        window = f"offset: [0], sizes: [{size}], strides: [0] : {cell.type} to {repeated}"
        name = self.value(f"memref.reinterpret_cast {cell.name} to {window}")
        target, temporary = repeated.with_any_layout(), self.name()
        name = self.value(f"memref.cast {name} : {repeated} to {target}")

        def staged(element: str, destination: str) -> list[str]:
            return [
                f"{temporary} = memref.alloca() : {row}",
                f"linalg.fill ins({element} : {self.element}) outs({temporary} : {row})",
                f"linalg.add ins({temporary}, {temporary} : {row}, {row}) outs({temporary}: {row})",
                f"memref.copy {temporary}, {destination} : {row} to {target}",
            ]

        if self.chance(50):
            for line in staged(self.scalar(), name):
                self.line(line)
        else:
            helper = self._helper(
                f"(%x: {self.element}, %o: {target})", *staged("%x", "%o"), "return"
            )
            self.line(
                f"func.call {helper}({self.scalar()}, {name}) : ({self.element}, {target}) -> ()"
            )
        self.observe(cell)

    def copy_if_it_fits(self) -> None:
        (size,) = self._row()
        whole, start = self._computed((2 * size,)), self.either(self.below(size), size + 1)
        temporary = self._computed((size,))
        self.observe(temporary)
        fits = self.value(f"arith.cmpi ule, {start.name}, {self.constant(size)} : index")
        type_ = MemRef(self.element, (size,), ((1,), None))
        self.line(f"scf.if {fits} {{")
        with self.region():
            window = f"{whole.name}[{start.name}] [{size}] [1] : {whole.type} to {type_}"
            name = self.value(f"memref.subview {window}")
            self.line(f"memref.copy {temporary.name}, {name} : {temporary.type} to {type_}")
        self.line("}")
        if self.chance(50):
            self.observe(whole)

    def copy_unranked(self) -> None:
        temporary = self._computed(self.some_shape())
        target = self.allocate(temporary.shape, temporary.shape)
        type_ = f"memref<*x{self.element}>"
        name = self.value(f"memref.cast {target} to {type_}")
        self.line(f"memref.copy {temporary.name}, {name} : {temporary.type} to {type_}")
        self.wrote(target)
        self.use(target)

    def copy_then_release(self) -> None:
        source = self._computed(self.some_shape(), "handed on")
        temporary = self.allocate(source.shape)
        self.copy(source, temporary)
        release = self._helper(
            f"(%b: {source.type})", f"memref.dealloc %b : {source.type}", "return"
        )
        self.line(f"func.call {release}({source.name}) : ({source.type}) -> ()")
        self.forget(source)
        self.use(temporary)

    def _all_behind(self, window: str, type_: MemRef, size: int) -> View:
        whole = MemRef(self.element, (size,))
        sizes = f"offset: [0], sizes: [{size}], strides: [1] : {type_} to {whole}"
        name = self.value(f"memref.reinterpret_cast {window} to {sizes}")
        view = self.add(View(name, whole, (self.new_place((size,)),)))
        self.unreturnable |= view.storages
        return view

    def reach_past_a_view(self) -> None:
        (size,), head = self._row(), MemRef(self.element, (1,))
        pool = f"memref<{size * int(self.element[1:]) // 8}xi8>"
        name = self.value(f"memref.alloca() {{alignment = 16}} : {pool}")
        name = self.value(f"memref.view {name}[{self.constant(0)}][] : {pool} to {head}")
        whole = self._all_behind(name, head, size)
        self.compute(whole)
        self.observe(whole)

    def reach_past_a_result(self) -> None:
        source = self._computed((2 * self._row()[0],))
        (size,), start = source.shape, 1 + self.below(source.shape[0] // 2)
        type_ = MemRef(self.element, (size // 2,), ((1,), start))
        helper = self._helper(
            f"(%a: {source.type}) -> {type_}",
            f"%t = memref.alloc() : {source.type}",
            f"memref.copy %a, %t : {source.type} to {source.type}",
            f"%w = memref.subview %t[{start}] [{size // 2}] [1] : {source.type} to {type_}",
            f"return %w : {type_}",
        )
        name = self.value(f"func.call {helper}({source.name}) : ({source.type}) -> {type_}")
        whole = self._all_behind(name, type_, size)
        self.owned.append(whole)
        self.wrote(whole)
        self.observe(whole)

    def pass_one_buffer_twice(self) -> None:
        first = self._computed(self._row() * 2)
        second, type_ = first if self.chance(60) else self._computed(first.shape), first.type
        helper = self._helper(
            f"(%a: {type_}, %o: {type_})",
            f"%t = memref.alloca() : {type_}",
            f"linalg.transpose ins(%a : {type_}) outs(%t : {type_}) permutation = [1, 0]",
            f"memref.copy %t, %o : {type_} to {type_}",
            "return",
        )
        self.line(f"func.call {helper}({first.name}, {second.name}) : ({type_}, {type_}) -> ()")
        self.use(second)

    def pass_aligned(self) -> None:
        source = self.source(self.some_shape())
        temporary = self.allocate(source.shape, source.shape, aligned=True)
        self.copy(source, temporary)
        origin, type_ = commas(["%c0"] * len(source.shape)), temporary.type
        helper = self._helper(
            f"(%a: {type_} {{llvm.align = 64}}) -> {self.element}",
            "%c0 = arith.constant 0 : index",
            f"%x = memref.load %a[{origin}] : {type_}",
            f"return %x : {self.element}",
        )
        first = self.value(f"func.call {helper}({temporary.name}) : ({type_}) -> {self.element}")
        self.scalars.append(self.combine([first, self.scalars[-1]]))

    def find_result_in_memory(self) -> None:
        source = self._computed(self.some_shape())
        type_, holder = source.type, f"memref<{source.type}>"
        helper = self._helper(
            f"(%n: index, %a: {type_}) -> {type_}",
            f"%box = memref.alloca() : {holder}",
            f"%t = memref.alloc() : {type_}",
            f"memref.store %t, %box[] : {holder}",
            f"memref.copy %a, %t : {type_} to {type_}",
            f"%found = memref.load %box[] : {holder}",
            f"return %found : {type_}",
        )
        if self.chance(30):  # Then only a caller outside the module frees the result.
            self.module.symbols[-1] = self.module.symbols[-1].replace("private ", "")
            return
        name = self.value(f"func.call {helper}(%n, {source.name}) : (index, {type_}) -> {type_}")
        result = self.add(replace(source, name=name, places=(self.new_place(source.shape),)))
        self.unreturnable |= result.storages
        self.owned.append(result)
        self.wrote(result)
        self.observe(result)

    def use_stack_if_small(self) -> None:
        if self.nesting:
            return
        type_, zero = MemRef(self.element, (None,)), self.constant(0)
        size = self.either(math.prod(self._row()), _TOO_MUCH_STACK).name
        heap = self.value(f"memref.alloc({size}) : {type_}")
        self.line(f"linalg.fill ins({self.scalar()} : {self.element}) outs({heap} : {type_})")
        self.line(f"memref.store {self.scalar()}, {heap}[{zero}] : {type_}")
        is_small = self.value(f"arith.cmpi ule, {size}, {self.constant(64)} : index")
        result = self.value(f"scf.if {is_small} -> {self.element} {{")
        with self.region():
            stack = self.value(f"memref.alloca({size}) {{alignment = 64}} : {type_}")
            self.line(f"memref.copy {heap}, {stack} : {type_} to {type_}")
            first = self.value(f"memref.load {stack}[{zero}] {{alignment = 64}} : {type_}")
            self.line(f"scf.yield {first} : {self.element}")
        self.line(f"}} else {{ scf.yield {self.scalar()} : {self.element} }}")
        self.line(f"memref.dealloc {heap} : {type_}")
        self.scalars.append(self.combine([result, self.scalars[-1]]))

    def allocate_under_guard(self) -> None:
        """The size would be a division by zero where the guard fails."""
        type_, zero = MemRef(self.element, (None,)), self.constant(0)
        divisor = self.either(0, 1 + self.below(2)).name
        is_safe = self.value(f"arith.cmpi ne, {divisor}, {zero} : index")
        result = self.value(f"scf.if {is_safe} -> {self.element} {{")
        with self.region():
            size = self.value(f"arith.divui {self.constant(8)}, {divisor} : index")
            buffer = self.value(f"memref.alloc({size}) : {type_}")
            self.line(f"linalg.fill ins({self.scalar()} : {self.element}) outs({buffer} : {type_})")
            first = self.value(f"memref.load {buffer}[{zero}] : {type_}")
            self.line(f"memref.dealloc {buffer} : {type_}")
            self.line(f"scf.yield {first} : {self.element}")
        self.line(f"}} else {{ scf.yield {self.scalar()} : {self.element} }}")
        self.scalars.append(self.combine([result, self.scalars[-1]]))

    def store_at_wrapped_index(self) -> None:
        source = self._computed(self._row())
        temporary = self.allocate(source.shape)
        self.copy(source, temporary)
        factors = self.constants([1 << 62, 4 << self.below(2)])
        zero = self.value(f"arith.muli {factors} : index")
        self.line(f"memref.store {self.scalar()}, {source.name}[{zero}] : {source.type}")
        first = self.value(f"memref.load {temporary.name}[{self.constant(0)}] : {temporary.type}")
        self.scalars.append(self.combine([first, self.scalars[-1]]))
