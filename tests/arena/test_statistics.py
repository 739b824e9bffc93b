import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ponder.arena.statistics import Moments, mean_interval, paired_rate_interval, rate_interval, student


def moments(*blocks):
    found = Moments()
    for block in blocks:
        found.add(np.array(block, float))
    return found


@pytest.mark.parametrize(
    ("freedom", "published"), [(1, 12.706), (2, 4.303), (5, 2.571), (30, 2.042), (120, 1.980), (1000, 1.962)]
)
def test_students_table(freedom, published):
    assert student(freedom) == pytest.approx(published, abs=5e-4)


@pytest.mark.parametrize(
    ("wins", "count", "published"),
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718))],
)
def test_wilsons_interval_equals_newcombes_examples(wins, count, published):
    assert rate_interval(moments([1] * wins + [0] * (count - wins))) == pytest.approx(published, abs=1e-4)


@given(st.lists(st.lists(st.floats(-1e6, 1e6), min_size=1), min_size=1))
def test_blocks_merge_to_the_moments_of_the_whole(blocks):
    whole, found = np.concatenate(blocks), moments(*blocks, [np.nan])
    assert (found.count, found.mean, found.sd) == pytest.approx(
        (len(whole), whole.mean(), whole.std()), abs=1e-6
    )


def covers(interval, truth):
    return interval[0] <= truth <= interval[1]


@pytest.mark.parametrize("count", [5, 100])
def test_the_interval_of_a_mean_covers_it_95_times_in_100(count):
    samples = np.random.default_rng(1).normal(7, 3, (3000, count))
    assert np.mean([covers(mean_interval(moments(each)), 7) for each in samples]) == pytest.approx(
        0.95, abs=0.012
    )


@pytest.mark.parametrize("rate", [0, 0.03, 0.5, 0.74, 1])
def test_the_intervals_of_rates_and_their_gaps_cover_them(rate):
    draws = np.random.default_rng(1).random((2000, 100))
    wins, fewer = draws < rate, draws < 0.8 * rate
    plain = np.mean([covers(rate_interval(moments(each)), rate) for each in wins])
    paired = np.mean([covers(paired_rate_interval(moments(each)), 0.2 * rate) for each in 1.0 * wins - fewer])
    assert min(plain, paired) > 0.925
    assert max(plain, paired) < 0.975 or rate < 0.5 or rate == 1
