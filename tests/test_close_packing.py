"""Plans in which a result overlaps its input, and in which donated arguments lend their bytes."""

from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from pydps._close_packing import Place, Problem, pack_closely
from pydps._packing import Item

ALIGNMENT = 4


@st.composite
def problems(draw):
    spans = st.tuples(st.integers(0, 10), st.integers(1, 5), st.integers(1, 100))
    drawn = draw(st.lists(spans, min_size=2, max_size=9))
    items = [Item(start, start + length, size) for start, length, size in drawn]
    numbers = st.integers(0, len(items) - 1)
    lent = {0: dict.fromkeys(draw(st.sets(numbers)) - {0}, 8)} if draw(st.booleans()) else {}
    pairs = draw(st.sets(st.tuples(numbers, numbers), max_size=4))
    leads = {
        (old, new): draw(st.integers(0, 50))
        for old, new in sorted(pairs)
        if items[old].start < items[new].start < items[old].end and new not in lent
    }
    return Problem(items, lent, leads, ALIGNMENT)


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(problems())
def test_live_items_share_bytes_only_with_their_lead(problem):
    planned = pack_closely(problem)
    places = planned | {number: Place(number, 0) for number in problem.lent}

    def bytes_of(number):
        region, offset = places[number]
        return {(region, offset + n) for n in range(problem.items[number].size)}

    def times_of(number):
        return set(range(problem.items[number].start, problem.items[number].end))

    for pair in combinations(range(len(problem.items)), 2):
        old, new = sorted(pair, key=lambda number: problem.items[number].start)
        if times_of(old) & times_of(new) and bytes_of(old) & bytes_of(new):
            assert places[old].offset - places[new].offset >= problem.leads[old, new]
    for number, (region, offset) in planned.items():
        if region is None:
            assert offset % ALIGNMENT == 0
        else:
            assert offset % problem.lent[region][number] == 0
            assert bytes_of(number) <= bytes_of(region)


def test_a_result_slides_under_its_input():
    items = [Item(0, 2, 400), Item(1, 3, 400)]
    assert pack_closely(Problem(items, {}, {(0, 1): 40}, ALIGNMENT)) == {
        0: Place(None, 40),
        1: Place(None, 0),
    }


def test_an_argument_lends_its_bytes_only_once_it_is_dead():
    items = [Item(0, 2, 400), Item(1, 3, 100), Item(2, 4, 100)]
    assert pack_closely(Problem(items, {0: {1: 4, 2: 4}}, {}, ALIGNMENT)) == {
        1: Place(None, 0),
        2: Place(0, 0),
    }
