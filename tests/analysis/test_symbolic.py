"""What is proved of symbolic sizes holds for every value of their unknowns in a small range."""

import operator
from itertools import product
from math import prod
from random import Random

import pytest

from pydps._analysis.model.symbolic import Symbols, at_most, leaves_of
from pydps._analysis.model.upper_bounds import upper_bound

# Two sizes, which are never negative, and an index, which may be.
POINTS = [dict(zip("mni", each, strict=True)) for each in product(range(4), range(4), range(-3, 4))]
MEANINGS = {
    "minsi": min,
    "maxsi": max,
    "floordivsi": operator.floordiv,
    "ceildivsi": lambda a, b: -(-a // b),
}


def some_expr(random, symbols, depth=3):
    """An expression as `Symbols` simplifies it, and its values as it was written."""
    if depth == 0 or random.random() < 0.2:
        name = random.choice(["m", "n", "i", None])
        if name is None:
            number = random.randint(-2, 5)
            return number, [number] * len(POINTS)
        expr = symbols.leaf(name).expr if name == "i" else symbols.size(name, 0)
        return expr, [point[name] for point in POINTS]
    name = random.choice(["add", "sub", "mul", *MEANINGS])
    (left, these), (right, those) = (some_expr(random, symbols, depth - 1) for _ in range(2))
    if "div" in name:
        right = random.randint(1, 3)
        those = [right] * len(POINTS)
    if name in MEANINGS:
        return symbols.binary(name, left, right), list(map(MEANINGS[name], these, those))
    combine = getattr(operator, name)
    expr = symbols.product([left, right]) if name == "mul" else combine(left, right)
    return expr, list(map(combine, these, those))


def value_at(point, expr):
    if isinstance(expr, int):
        return expr
    total = expr.constant
    for atom, coefficient in expr.terms:
        operands = [value_at(point, each) for each in atom.operands]
        name = atom.recipe and atom.recipe.name.removeprefix("arith.")
        meaning = MEANINGS.get(name, lambda *factors: prod(factors))
        total += coefficient * (meaning(*operands) if name else point[atom.value])
    return total


def values_of(expr):
    return [value_at(point, expr) for point in POINTS]


@pytest.mark.parametrize("seed", range(3))
def test_simplifying_keeps_the_value(seed):
    random, symbols = Random(seed), Symbols()
    for _ in range(150):
        expr, values = some_expr(random, symbols)
        assert values_of(expr) == values


@pytest.mark.parametrize("seed", range(3))
def test_a_proved_order_holds_everywhere(seed):
    random, symbols, proved = Random(seed), Symbols(), 0
    for _ in range(1500):
        (small, these), (large, those) = (some_expr(random, symbols, 2) for _ in range(2))
        if at_most(small, large):
            proved += not isinstance(large - small, int)
            assert all(map(operator.le, these, those))
    assert proved > 50


@pytest.mark.parametrize("seed", range(3))
def test_an_upper_bound_is_one(seed):
    random, symbols, traded = Random(seed), Symbols(), 0
    for _ in range(400):
        expr, values = some_expr(random, symbols)
        bound = upper_bound(expr, lambda each: "i" not in leaves_of(each))
        if bound is not None and bound != expr:
            traded += 1
            assert "i" not in leaves_of(bound)
            assert all(map(operator.le, values, values_of(bound)))
    assert traded > 5


def test_substituting_is_evaluating():
    random, symbols = Random(0), Symbols()
    for _ in range(300):
        expr, values = some_expr(random, symbols)
        number = random.randrange(len(POINTS))
        assert symbols.substitute(expr, lambda a, n=number: POINTS[n][a.value]) == values[number]
