"""State that lives in TOSA's variables."""

from __future__ import annotations

from .tensor_functions import TensorFunctionWriter
from .tensor_ops import Maker
from .tensor_values import Tensor
from .writer import Shape


class VariableWriter(TensorFunctionWriter):
    def makers(self) -> dict[Maker, int]:
        return super().makers() | ({} if self.is_concurrent else {self._through_variable: 12})

    def _through_variable(self, shape: Shape) -> Tensor:
        """What was read before a write must keep its value."""
        symbol = "@v" + "x".join(map(str, shape))
        if symbol not in self.module.state:
            text, self.module.state[symbol] = self.some_numbers(shape)
            type_ = Tensor("", self.element, shape, shape).type
            self.module.symbols.insert(0, f"tosa.variable {symbol} = {text} : {type_}")
        old = self._read_variable(symbol, shape)
        kind = self.weighted({"element": 3, "elementwise": 3, "anything": 2, "nothing": 1})
        if kind == "nothing":
            return old
        with self.concurrently():
            if kind == "element":
                new = self.insert(self.combine([self.extract(old)]), old)
            else:
                new = self.elementwise(shape, old) if kind == "elementwise" else self.make(shape)
        new = self.cast(new, shape)
        self.line(f"tosa.variable_write {symbol}, {new}")
        self.does(lambda frame: frame.state.update({symbol: frame[new.name]}))
        if self.chance(25):
            return self._read_variable(symbol, shape)
        return self.like(old, self.one_of([old, new, new]).name)

    def _read_variable(self, symbol: str, shape: Shape) -> Tensor:
        tensor = self.new(f"tosa.variable_read {symbol} :", shape, None)
        self.means([tensor.name], lambda frame: [frame.state[symbol]])
        return tensor
