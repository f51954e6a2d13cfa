"""What a generated program computes, in NumPy. Nothing here knows MLIR.

Beside each line that it writes, the generator records a step that works out that line's values.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

DTYPES = {"f32": np.float32, "f64": np.float64, "i32": np.int32}
OPERATIONS = {"add": np.add, "sub": np.subtract, "mul": np.multiply, "xor": np.bitwise_xor}


class Frame(dict[str, Any]):
    """The values of one call, by name. A number stands for itself."""

    def __init__(self, state: dict[str, Any]) -> None:
        self.state = state

    def __missing__(self, name: str) -> int:
        return int(name)

    def read(self, names: Sequence[str]) -> list[Any]:
        return [self[name] for name in names]

    def bind(self, names: Sequence[str], values: Sequence[Any]) -> None:
        self.update(zip(names, values, strict=True))


Step = Callable[[Frame], None]


@dataclass
class Block:
    arguments: Sequence[str] = ()
    steps: list[Step] = field(default_factory=list)
    results: Sequence[str] = ()

    def run(self, frame: Frame, *arguments: Any) -> list[Any]:
        frame.bind(self.arguments, arguments)
        for step in self.steps:
            step(frame)
        return frame.read(self.results)


class Return(Exception):
    pass


def call(function: Block, state: dict[str, Any], arguments: Sequence[Any]) -> list[Any]:
    """`state` has the globals by name. A buffer is an array that is changed in place."""
    try:
        with np.errstate(all="ignore"):
            function.run(Frame(state), *arguments)
    except Return as returned:
        return list(returned.args)
    raise AssertionError("the function has no return")


def operation_of(op: str) -> Callable[..., Any]:
    """For `arith.addf`, `linalg.add` and the like."""
    return OPERATIONS[op.partition(".")[2][:3]]


def updated(array: Any, where: Any, value: Any) -> Any:
    result = array.copy()
    result[where] = value
    return result


def run_structured(
    frame: Frame, operands: Sequence[Any], maps: Sequence[str], loops: int, body: Block
) -> Any:
    """The last operand is the output. Each map is the results of an affine map on i, j and k."""
    sizes = {
        index: size
        for array, results in zip(operands, maps, strict=True)
        for index, size in zip(results.split(", "), array.shape, strict=True)
    }
    arrays = [*operands[:-1], operands[-1].copy()]
    locators = [eval(f"lambda {', '.join('ijk'[:loops])}: ({results},)") for results in maps]
    for point in np.ndindex(*(sizes[index] for index in "ijk"[:loops])):
        places = [locate(*point) for locate in locators]
        frame["linalg.index"] = point
        elements = (array[place] for array, place in zip(arrays, places, strict=True))
        (arrays[-1][places[-1]],) = body.run(frame, *elements)
    return arrays[-1]
