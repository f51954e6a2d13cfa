"""Ops with two results, of which one is often unused, though it may feed the other."""

from __future__ import annotations

from typing import Any

import numpy as np

from .meaning import Frame
from .tensor_functions import TensorFunctionWriter
from .tensor_ops import Maker
from .tensor_values import Tensor
from .writer import Shape, commas, declared, typed


class SeveralResultsWriter(TensorFunctionWriter):
    def makers(self) -> dict[Maker, int]:
        return super().makers() | {self._two_results: 14}

    def _two_results(self, shape: Shape) -> Tensor:
        reduces = len(shape) == 1 and self.chance(70)
        domain = (shape[0], self.one_of(self.shapes)[-1]) if reduces else shape
        reads_outputs = reduces or self.chance(40)
        inputs = [self.pick(domain, domain) for _ in range(2)]
        if reads_outputs:
            outputs = [self.cast(self.accumulator(shape), shape) for _ in range(2)]
        else:
            outputs = [self.destination(shape, shape) for _ in range(2)]
        elements, kept = [self.name("%e") for _ in range(4)], self.below(2)

        def payload() -> list[str]:
            new = [self.combine(elements[at : at + 3 * reads_outputs + 1 : 2]) for at in range(2)]
            feeds = self.weighted({"nothing": 3, "its new value": 1, "its old value": 2})
            if feeds == "its new value":
                new[kept] = self.combine([new[kept], new[1 - kept]])
            elif feeds == "its old value" and reads_outputs:
                new[kept] = self.combine([new[kept], elements[3 - kept]])
            return new

        ins, outs = (typed([t.name for t in ts], [t.type for t in ts]) for ts in (inputs, outputs))
        operands, arguments = f"ins({ins}) outs({outs})", declared(elements, [self.element] * 4)
        if reduces and self.chance(50):
            header, end = f"linalg.reduce {operands} dimensions = [1] ({arguments}) {{", "}"
        else:
            loops = commas("ij"[: len(domain)])
            maps = [
                f"affine_map<({loops}) -> ({commas('ij'[: len(t.shape)])})>"
                for t in inputs + outputs
            ]
            kinds = ['"parallel"'] * len(shape) + ['"reduction"'] * reduces
            traits = f"indexing_maps = [{commas(maps)}], iterator_types = [{commas(kinds)}]"
            header = f"linalg.generic {{{traits}}} {operands} {{ ^bb0({arguments}):"
            end = f"}} -> ({commas([each.type for each in outputs])})"
        names = self.values(header, 2)
        with self.region():
            body = self.recorded(elements, payload)
            self.line(f"linalg.yield {typed(body.results, [self.element] * 2)}")
        self.line(end)

        def run(frame: Frame) -> list[Any]:
            first, second = (frame[each.name].copy() for each in outputs)
            for point in np.ndindex(*domain):
                given, at = (frame[each.name][point] for each in inputs), point[: len(shape)]
                first[at], second[at] = body.run(frame, *given, first[at], second[at])
            return [first, second]

        self.means(names, run)
        if self.chance(20):
            self.like(outputs[1 - kept], names[1 - kept])
        return self.like(outputs[kept], names[kept])
