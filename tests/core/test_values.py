from collections import namedtuple

import numpy as np
import pytest

from ponder import IntegerOverflowError, replace
from ponder.core.values import key, same, strict_numpy

Point = namedtuple("Point", "x y")


def test_replace_changes_a_copy_of_the_same_type():
    cells = np.array([1, 2])
    assert replace((1, 2, 3), -1, 9) == (1, 2, 9)
    assert replace(Point(1, 2), 0, 9).x == 9
    assert (replace(cells, 0, 9).tolist(), cells.tolist()) == ([9, 2], [1, 2])


@pytest.mark.parametrize("index", [2, -3])
def test_replace_refuses_a_bad_index(index):
    with pytest.raises(IndexError):
        replace((1, 2), index, 0)


def test_states_with_arrays_compare_by_content():
    first, equal, other = ((np.array(cells), 0) for cells in ([1, 2], [1, 2], [1, 3]))
    assert (same(first, equal), same(first, other)) == (True, False)
    assert len({key(first), key(equal), key(other)}) == 2


def test_overflow_of_a_numpy_number_is_an_error():
    with strict_numpy(), pytest.raises(IntegerOverflowError, match=r"test_values.py:\d+"):
        np.uint8(200) + np.uint8(100)
