"""Dominance and order among ops, against a search of every path through a random function."""

from collections import defaultdict
from itertools import count, product
from random import Random

import pytest

from pydps._analysis.model.order import dominates, may_follow, meet


class Writer:
    """Writes numbered ops in branches, loops and blocks, and notes which may run after which."""

    def __init__(self, random):
        self.random, self.numbers, self.next = random, count(), defaultdict(set)

    def op(self, before):
        number = next(self.numbers)
        for each in before:
            self.next[each].add(number)
        return f"%v{number} = arith.constant {number} : i64\n", number

    def run_of_ops(self, before, depth):
        """The text, the first op and the last."""
        text, first = self.op(before)
        last = first
        for _ in range(self.random.randrange(3) if depth else 0):
            body, start, end = self.run_of_ops([last], depth - 1)
            if self.random.random() < 0.5:
                other, _, last = self.run_of_ops([last], depth - 1)
                text += f"scf.if %c {{ {body} }} else {{ {other} }}\n"
            else:
                self.next[end].add(start)
                text += f"scf.for %i{start} = %n to %m step %n {{ {body} }}\n"
            closing, last = self.op([last, end])
            text += closing
        return text, first, last

    def function(self):
        blocks = [self.run_of_ops([], 2) for _ in range(self.random.randint(1, 5))]
        text = "func.func @main(%c: i1, %n: index, %m: index) {\n"
        for number, (body, _, last) in enumerate(blocks, start=1):
            targets = [number, self.random.randrange(1, len(blocks))] if blocks[number:] else []
            self.next[last] |= {blocks[each][1] for each in targets}
            end = "cf.cond_br %c, ^b{0}, ^b{1}\n^b{0}:\n".format(*targets) if targets else "return"
            text += body + end
        return text + "}"

    def reached(self, starts, avoiding=None):
        seen, pending = set(), list(starts)
        while pending:
            if (number := pending.pop()) not in seen and number != avoiding:
                seen.add(number)
                pending += self.next[number]
        return seen


@pytest.mark.parametrize("seed", range(25))
def test_order_agrees_with_the_paths(seed, model_of):
    writer = Writer(Random(seed))
    model = model_of(writer.function())
    nodes = {
        node.op.attributes["value"].value: node
        for node in model.nodes.values()
        if node.op.name == "arith.constant"
    }
    bypassing = {number: writer.reached([0], avoiding=number) for number in nodes}
    following = {number: writer.reached(writer.next[number]) for number in nodes}
    for (a, first), (b, second) in product(nodes.items(), repeat=2):
        assert dominates(first, second) == (b not in bypassing[a]), (a, b)
        assert may_follow(second, first, model.entry) == (b in following[a]), (a, b)
        place = meet(first, second)
        assert dominates(place, first) and dominates(place, second), (a, b)
