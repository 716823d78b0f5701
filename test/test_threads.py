import pytest
from hypothesis import given
from hypothesis import strategies as st

from eddie_vision.threads import in_halves, side_by_side


@given(st.lists(st.lists(st.integers(), max_size=5), max_size=9))
def test_nested_work_comes_back_whole_and_in_order(rows):
    assert in_halves(lambda row: in_halves(str, row), rows) == [[*map(str, r)] for r in rows]


def test_a_fault_on_either_side_reaches_the_caller():
    for pair in ((int, lambda: 1 / 0), (lambda: 1 / 0, int)):
        with pytest.raises(ZeroDivisionError):
            side_by_side(*pair)
