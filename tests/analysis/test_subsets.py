"""What is proved of subsets holds of their elements, which NumPy lists one by one."""

from random import Random

import numpy as np
import pytest

from pydps._analysis.model.subsets import (
    WHOLE,
    Span,
    are_disjoint,
    are_same,
    covers,
    narrowed,
    nested,
    without,
)

ALL = np.arange(24)
SEEDS = range(5)
TRIALS = 600


def some_shape(random, count):
    shape = []
    for _ in range(random.randrange(3)):
        shape.append(random.choice([n for n in range(1, count + 1) if count % n == 0]))
        count //= shape[-1]
    return [*shape, count]


def some_span(random, size):
    if random.random() < 0.4:
        return Span(0, size)
    start, step = random.randrange(size), random.choice([1, 1, 2, 3])
    return Span(start, random.randint(1, (size - 1 - start) // step + 1), step)


def take(elements, shape, box):
    indices = (span.start + span.step * np.arange(span.size) for span in box)
    return elements.reshape(shape)[np.ix_(*indices)].ravel()


def some_subset(random, elements=ALL):
    """A subset as views make it, by reshapes and slices, and the elements that those select."""
    subset = WHOLE
    for _ in range(random.randint(1, 3)):
        shape = some_shape(random, len(elements))
        box = [some_span(random, size) for size in shape]
        subset, elements = narrowed(subset, shape, box), take(elements, shape, box)
    return subset, elements


def elements_of(subset):
    elements = ALL
    for frame, box in subset:
        elements = take(elements, frame, box)
    return elements.tolist()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_subset_has_the_elements_of_its_views_in_order(seed):
    random = Random(seed)
    for _ in range(TRIALS):
        outer, elements = some_subset(random)
        inner, places = some_subset(random, np.arange(len(elements)))
        assert elements_of(outer) == elements.tolist()
        assert elements_of(nested(outer, inner)) == elements[places].tolist()


@pytest.mark.parametrize(
    ("proves", "holds"),
    [
        (are_disjoint, lambda left, right: set(left).isdisjoint(right)),
        (covers, lambda left, right: set(left) >= set(right)),
        (are_same, lambda left, right: list(left) == list(right)),
    ],
    ids=["are_disjoint", "covers", "are_same"],
)
def test_a_proof_is_never_wrong_and_is_mostly_found(proves, holds):
    random, true, proved = Random(0), 0, 0
    for _ in range(5 * TRIALS):
        (left, these), (right, those) = some_subset(random), some_subset(random)
        assert holds(these, those) or not proves(left, right), (left, right)
        true, proved = true + holds(these, those), proved + proves(left, right)
    assert proved > true / 2 > 0


@pytest.mark.parametrize("seed", SEEDS)
def test_what_is_left_after_a_cut_has_every_element_outside_it(seed):
    random, smaller = Random(seed), 0
    for _ in range(TRIALS):
        (subset, elements), (cut, removed) = some_subset(random), some_subset(random)
        left = {element for piece in without(subset, cut) for element in elements_of(piece)}
        assert left >= set(elements) - set(removed), (subset, cut)
        smaller += left < set(elements)
    assert smaller > TRIALS // 10
