import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ponder import bits

words = st.integers(-(2**63), 2**63 - 1)


@given(words, words, st.integers(0, 63))
def test_words_act_as_numpys_unsigned_ints(a, b, places):
    left, right = np.array([[a], [b]], np.int64).view(np.uint64)
    expected = np.concatenate([left + right, left * right, left << places, left >> places]).view(np.int64)
    ours = bits.add(a, b), bits.multiply(a, b), bits.shift_left(a, places), bits.shift_right(a, places)
    assert list(ours) == expected.tolist()


def test_top_bit_is_the_sign():
    assert [bits.word(n) for n in (2**63 - 1, 2**63, 2**64 - 1, 2**64 + 5)] == [2**63 - 1, -(2**63), -1, 5]


def test_counting():
    assert [bits.count(n) for n in (0, 5, -1)] == [0, 2, 64]
    assert [bits.lowest(n) for n in (0, 12, -(2**63))] == [64, 2, 63]
