"""A layout gives each element the address that NumPy gives it after the same views."""

from itertools import product
from random import Random

import numpy as np
import pytest
from test_subsets import some_shape, some_span

from pydps._mlir.layouts import Layout, may_overlap_itself


def addresses(layout):
    steps = zip(np.indices(layout.shape), layout.strides, strict=True)
    return layout.offset + sum(index * stride for index, stride in steps)


def some_view(random, layout, array):
    """One more view op. The layout is None if it is refused."""
    kind, rank = random.randrange(4), array.ndim
    if kind == 0:
        box = [some_span(random, size) for size in array.shape]
        window = tuple(slice(each.start, each.last + 1, each.step) for each in box)
        return layout.sliced(*zip(*box, strict=True), range(rank)), array[window]
    if kind == 1:
        order = random.sample(range(rank), rank)
        return layout.permuted(order), array.transpose(order)
    if kind == 2:
        parts = [some_shape(random, size) for size in array.shape]
        shape, axes = [size for part in parts for size in part], iter(range(100))
        groups = [[next(axes) for _ in part] for part in parts]
        return layout.expanded(groups, shape), array.reshape(shape)
    cut = random.randint(1, rank)
    groups = [group for group in (range(cut), range(cut, rank)) if group]
    shape = [int(np.prod(array.shape[group.start : group.stop])) for group in groups]
    return layout.collapsed(groups), array.reshape(shape)


@pytest.mark.parametrize("seed", range(5))
def test_views_keep_the_addresses(seed):
    random, refused = Random(seed), 0
    for _ in range(300):
        shape = some_shape(random, 48)
        layout, array = Layout.identity(shape), np.arange(48).reshape(shape)
        for _ in range(3):
            layout, array = some_view(random, layout, array)
            if layout is None:
                refused += 1
                break
            assert np.array_equal(addresses(layout), array)
            assert not layout.is_dense or array.ravel().tolist() == list(range(array.size))
    assert 0 < refused < 100


def test_a_layout_that_is_said_not_to_overlap_itself_has_distinct_addresses():
    answers = set()
    for sizes in product(range(1, 4), repeat=3):
        for strides in product(range(-1, 7), repeat=3):
            answers.add(may_overlap := may_overlap_itself(sizes, strides))
            if not may_overlap:
                every = addresses(Layout(sizes, strides, 0))
                assert len(np.unique(every)) == every.size, (sizes, strides)
    assert answers == {False, True}
