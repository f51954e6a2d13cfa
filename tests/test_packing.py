import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pydps._errors import InternalError
from pydps._packing import Item, check_plan, lower_bound, pack

ITEMS = st.lists(
    st.builds(
        lambda start, length, size: Item(start, start + length, size),
        st.integers(0, 20),
        st.integers(1, 8),
        st.integers(0, 500),
    ),
    max_size=12,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(ITEMS)
def test_live_items_never_share_bytes(items):
    offsets = pack(items, 64)
    assert offsets == pack(items, 64)
    for step in range(30):
        live = [
            (at, item.size)
            for at, item in zip(offsets, items, strict=True)
            if item.start <= step < item.end
        ]
        used = [byte for at, size in live for byte in range(at, at + size)]
        assert len(used) == len(set(used))
    assert all(offset % 64 == 0 for offset in offsets)


def test_items_that_are_not_live_together_share_bytes():
    items = [Item(0, 2, 128), Item(1, 3, 64), Item(2, 4, 128)]
    height = max(at + item.size for at, item in zip(pack(items, 64), items, strict=True))
    assert height == lower_bound(items) == 192


@pytest.mark.parametrize(
    ("offsets", "fault"),
    [([0, 64], "same bytes"), ([0, 130], "misaligned"), ([-128, 0], "misaligned")],
)
def test_a_bad_plan_is_caught(offsets, fault):
    with pytest.raises(InternalError, match=fault):
        check_plan([Item(0, 2, 128), Item(1, 3, 64)], offsets, 64)
