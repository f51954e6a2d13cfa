"""Moves up the ops that a schedule has marked, since the transform dialect cannot move an op.

Anyone may have written a mark, so an op moves only as far as is safe.
"""

from collections.abc import Iterable
from functools import cache

from mlir import ir

from pydps._analysis.ops.chains import is_structured, overwrites
from pydps._analysis.ops.marks import EARLY
from pydps._analysis.ops.tensor_values import is_pure_on_tensors
from pydps._graphs import post_order
from pydps._mlir.ops import defining_op, nested_ops, ops_in
from pydps._passes.run import Run


def move_early_ops(run: Run) -> bool:
    ops = (op for function in run.program.defined for op in run.program.ops_of(function))
    marked = [op for op in ops if EARLY in op.attributes]
    for op in marked:
        del op.attributes[EARLY]
    move_up(marked)
    return bool(marked)


def move_up(ops: Iterable[ir.Operation]) -> None:
    """Run each op right after the last that it has to follow. Its light producers come along."""
    facts, blocks = _Facts(), dict[ir.Block, list[ir.Operation]]()
    for op in filter(facts.is_pure, ops):
        order = blocks[op.block] = blocks.get(op.block) or ops_in(op.block)
        needed, escort, at = set(facts.inputs(op)), [op], order.index(op)
        # An argument of its result's type may be donated to it, and must be read first.
        updated = facts.arguments(op) & {v for v in needed if v.type in list(op.results.types)}
        for number in reversed(range(at)):
            other = order[number]
            is_needed = not needed.isdisjoint(facts.results(other))
            if is_needed and facts.is_light(other):
                escort.append(other)
                needed.update(facts.inputs(other))
            elif is_needed or not facts.is_pure(other) or updated & facts.arguments(other):
                for each in escort:
                    each.move_after(other)
                passed = [each for each in order[number + 1 : at] if each not in escort]
                order[number + 1 : at + 1] = [*reversed(escort), *passed]
                break


class _Facts:
    """What is asked of the same ops again and again. Moving an op changes none of it."""

    def __init__(self) -> None:
        self.inputs = cache(lambda op: [v for each in nested_ops(op) for v in each.operands])
        self.results = cache(lambda op: list(op.results))
        self.is_pure = cache(lambda op: all(map(is_pure_on_tensors, nested_ops(op))))
        self.is_light = cache(self._is_light)
        self.arguments = cache(self._arguments)

    def _is_cheap(self, op: ir.Operation) -> bool:
        overwrites_all = is_structured(op) and overwrites(op, len(op.operands) - 1)
        return self.is_pure(op) and (
            overwrites_all or op.name == "tensor.pad" or not len(op.regions)
        )

    def _is_light(self, op: ir.Operation) -> bool:
        """Whether it follows from arguments and constants without a reduction or a loop."""

        def makers(each: ir.Operation) -> list[ir.Operation]:
            found = map(defining_op, self.inputs(each) if self._is_cheap(each) else ())
            return [maker for maker in found if maker is not None and maker.block == op.block]

        return all(map(self._is_cheap, post_order([op], makers)))

    def _arguments(self, op: ir.Operation) -> set[ir.Value]:
        """Those that it reads, itself or through light ops."""

        def sources(value: ir.Value) -> list[ir.Value]:
            maker = defining_op(value)
            return self.inputs(maker) if maker is not None and self.is_light(maker) else []

        return {v for v in post_order(self.inputs(op), sources) if defining_op(v) is None}
