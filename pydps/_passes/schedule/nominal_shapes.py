"""Gives each dynamic size a number, such that those of one program agree with each other."""

from math import prod

from mlir import ir

from pydps._analysis.model.indices import Indices
from pydps._analysis.model.symbolic import Symbols, estimate
from pydps._analysis.ops.chains import destination_index
from pydps._analysis.queries.lifetimes import NOMINAL_SIZE
from pydps._mlir.ops import (
    DYNAMIC,
    constant_of,
    defining_op,
    is_tensor,
    reassociation_of,
    result_number,
    shape_of,
)


class NominalShapes:
    """Ask in program order, so that no question leads far back."""

    def __init__(self) -> None:
        self._indices = Indices(Symbols(), lambda buffer: ())
        self._known: dict[ir.Value, tuple[int, ...]] = {}

    def of(self, tensor: ir.Value) -> tuple[int, ...]:
        if tensor not in self._known:
            shape = shape_of(tensor.type)
            derived = self._derived(tensor, shape) if DYNAMIC in shape else shape
            guesses = derived if len(derived) == len(shape) else [NOMINAL_SIZE] * len(shape)
            pairs = zip(shape, guesses, strict=True)
            self._known[tensor] = tuple(max(guess, 2) if n == DYNAMIC else n for n, guess in pairs)
        return self._known[tensor]

    def read_size(self, dim: ir.Operation) -> None:
        """A `tensor.dim` stands for the number that its axis has here."""
        tensor, axis = dim.operands[0], constant_of(dim.operands[1])
        if axis is not None and 0 <= axis < len(shape_of(tensor.type)):
            self._indices.define(dim.result, self.of(tensor)[axis])

    def _derived(self, tensor: ir.Value, shape: list[int]) -> list[int]:
        op = defining_op(tensor)
        if op is None:
            return []
        if op.name == "tensor.empty":
            sizes = (estimate(self._indices.of(each), NOMINAL_SIZE) for each in op.operands)
            return [next(sizes) if size == DYNAMIC else size for size in shape]
        number = destination_index(op, result_number(tensor)) or 0
        if number >= len(op.operands) or not is_tensor(op.operands[number].type):
            return []
        source = self.of(op.operands[number])
        if op.name == "tensor.collapse_shape":
            return [prod(source[axis] for axis in group) for group in reassociation_of(op)]
        if op.name == "tensor.expand_shape":
            groups = zip(source, reassociation_of(op), strict=True)
            rests = [(n // max(prod(max(shape[a], 1) for a in g), 1), g) for n, g in groups]
            return [rest for rest, group in rests for _ in group]
        return list(source)
