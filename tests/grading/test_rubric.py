import random
from pathlib import Path

import numpy as np
import pytest

from ponder.core.errors import InputError
from ponder.core.faults import MethodResult
from ponder.grading.marks import Marks
from ponder.grading.rubric import Scale, read_rubric

EXAMPLE = Path(__file__).parents[2] / "examples" / "rubric.toml"
RECORD = {"mean": 150.0, "trials": 100, "outcomes": {"left": 85, "gold": 10, "pit": 3, "error": 2}}


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "rubric.toml").write_bytes(text.encode(encoding))
    return read_rubric(tmp_path / "rubric.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_example_gives_its_points(tmp_path, encoding):
    rubric = read(tmp_path, EXAMPLE.read_text().replace("\n", "\r\n"), encoding)
    assert [item[1:3] for item in rubric.items(RECORD, Marks("a", ""))] == [(57.5, 70), (10, 20), (5, 10)]
    assert (rubric.fault_score, rubric.replays, rubric.limits["move_seconds"]) == (-1000, True, 1)


def test_no_rubric_gives_no_points():
    assert read_rubric(None).items(RECORD, Marks("a", "")) == []


def test_a_line_agrees_with_numpy():
    rng = random.Random(1)
    for _ in range(200):
        values, points = sorted(rng.sample(range(20), 4)), rng.sample(range(50), 4)
        scale, value = Scale(list(zip(values, points, strict=True)), True), rng.randrange(-4, 44) / 2
        assert scale.points(value) == pytest.approx(np.interp(value, values, points, left=0), abs=0.006)


def test_methods_earn_points_whole_or_in_part(tmp_path):
    parts = "{name='a', points=4}, {name='b', points=4, partial=true}, {name='c', points=4}, {points=6}"
    rubric = read(tmp_path, f"method = [{parts}, {{name='typo', points=1}}]")
    marks = Marks("", "", methods=[MethodResult("a", 3, 4), MethodResult("b", 3, 4), MethodResult("c", 4, 4)])
    assert [item.points for item in rubric.items(RECORD, marks)] == [0, 3, 4, 2, 0]
    assert ["'typo'" in note for note in rubric.notes([marks])] == [True]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("replay = true", "Did you mean 'replays'"),
        ("\nreplays = yes", "line 2"),
        ("replays = 'no'", "true or false"),
        ("fault_score = nan", "must be a number"),
        ("format = 2", "reads format 1"),
        ("move_seconds = 1", r"under \[limits\]"),
        ("[limits]\nreplays = true", "top of the file"),
        ("[limits]\nmove_seconds = 0", "more than 0"),
        ("mean = 3", "must be a table"),
        ("[mean]", "needs thresholds"),
        ("[mean]\nthresholds = [1, 2]", "pairs"),
        ("[mean]\nthresholds = [[1, 2], [1, 3]]", "twice"),
        ("[[outcome]]\noutcomes = 'gold'\nthresholds = [[25, 1]]", "number 1: A rate"),
        ("method = [{points = 1}, {points = 2}]", "name of its own"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"rubric.toml.*{cause}"):
        read(tmp_path, text)
