import json
import statistics

import pytest

import ponder
from ponder.arena.studies import Arm, records_of, study
from ponder.core.errors import InputError
from ponder.view.studies import describe

STUDENT_2 = 4.302653  # from a table: 95%, with two degrees of freedom
CORRIDOR = """
from dataclasses import dataclass

@dataclass(frozen=True)
class Corridor:
    length: int = 2
    prize: int = 10

    def start(self): return 0
    def actions(self, at): return 0, 1
    def result(self, at, action): return at + 1 if action else -1
    def player(self, at): return 0
    def is_over(self, at): return at in (-1, self.length)
    def score(self, at, player): return self.prize * (at == self.length)
    def outcome(self, at): return "fell" if at < 0 else "through"
"""


@pytest.fixture
def corridor(tmp_path):
    (tmp_path / "corridor.py").write_text(CORRIDOR)
    return f"{tmp_path / 'corridor.py'}:Corridor"


def runs(scores, wins):
    shared = {"world": "w", "agent": "a", "options": {}, "settings": {}, "trials": 100, "yardstick": None}
    shared |= {"steps": 9, "seconds": 1, "length": 4}
    return [
        shared
        | {"seed": seed, "mean": score, "outcomes": {"won": won} | ({"lost": 100 - won} if won < 100 else {})}
        for seed, (score, won) in enumerate(zip(scores, wins, strict=True))
    ]


def student(values):
    mean, half = statistics.mean(values), STUDENT_2 * statistics.stdev(values) / 3**0.5
    return pytest.approx([mean - half, mean + half])


def test_intervals_are_over_seeds_and_differences_are_paired():
    arms = [Arm(None, {}, {"x": value}) for value in "01"]
    records = records_of(arms, [runs([10, 50, 90], [100, 99, 98]), runs([15, 56, 97], [99, 100, 97])])
    assert records[0]["ci"] == student([10, 50, 90])
    assert records[0]["outcomes"]["lost"]["by_seed"] == [0, 0.01, 0.02]
    assert records[0]["outcomes"]["won"]["ci"][1] == 1
    assert records[0]["versus"] == {}
    gap = records[1]["versus"]["x=0"]
    assert (gap["difference"], gap["ci"], gap["within_noise"]) == (6, student([5, 6, 7]), False)
    assert gap["outcomes"]["won"]["ci"] == student([-0.01, 0.01, -0.01])
    lines = [" ".join(line.split()) for line in describe(records).splitlines()]
    assert "score 6.0 (3.5 to 8.5) higher" in lines
    assert "won -0.3% (-3.2 to 2.5) within noise" in lines


def test_one_seed_proves_nothing():
    arms = [Arm(None, {}, {"x": value}) for value in "01"]
    records = records_of(arms, [runs([1], [0]), runs([99], [100])])
    assert records[1]["versus"]["x=0"]["within_noise"]
    assert "score 99 (none)" in " ".join(describe(records).split())


def test_each_arm_is_set_against_those_that_differ_in_one_thing(corridor):
    settings = {"length": "2,3", "prize": [10, 30]}
    records = study(corridor, "q-learning", settings=settings, seeds=2, seed=7, steps=500).records
    assert [(each["arm"], each["mean"], each["length"]["mean"], [*each["versus"]]) for each in records] == [
        ("length=2,prize=10", 10, 2, []),
        ("length=2,prize=30", 30, 2, ["length=2,prize=10"]),
        ("length=3,prize=10", 10, 3, ["length=2,prize=10"]),
        ("length=3,prize=30", 30, 3, ["length=2,prize=30", "length=3,prize=10"]),
    ]
    assert records[3]["seeds"] == [7, 8]


def test_a_study_is_saved_and_resumes_with_its_seed(corridor, tmp_path):
    given = {"settings": {"prize": "10,30"}, "seeds": 1, "steps": 500, "out": tmp_path / "out"}
    first = study(corridor, "q-learning", **given)
    stored = json.loads((first.folder / "results.json").read_text())
    assert [each["mean"] for each in stored["records"]] == [10, 30]
    for name in "results.png", "curves.png":
        assert (first.folder / name).read_bytes().startswith(b"\x89PNG")
    policy = first.folder / "prize=30" / f"seed-{first.records[0]['seeds'][0]}"
    assert ponder.compare(corridor, str(policy), settings={"prize": 30}, trials=1).records[0]["mean"] == 30
    # Even the seconds are the same, so nothing was trained twice.
    assert study(corridor, "q-learning", **given).records == first.records


def test_any_value_makes_a_folder_name_of_its_own():
    values = ["../up", "a/b", "a%2Fb", "x" * 300, "x" * 301]
    names = {Arm(None, {}, {"paint": each}).folder for each in values}
    assert len(names) == len(values)
    assert all("/" not in name and len(name) <= 100 for name in names)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"seeds": 0}, "number of seeds"),
        ({"seeds": 2.5}, "number of seeds"),
        ({"settings": {"unvisited": "0,5"}}, "unvisited=5"),
        ({"settings": {"pits": "1,14"}}, "room for 13"),
        ({"settings": {"pits": "1,1"}}, "same value twice"),
        ({"settings": {"explore_bonus": "0:100"}}, "limit for training"),
        ({"agent": "dqn:width=8,0"}, "width=0"),
    ],
)
def test_bad_input_is_refused_before_any_training(tmp_path, given, message):
    with pytest.raises(InputError, match=message):
        study("tensor-wumpus", steps=10, out=tmp_path / "out", **given)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("results.txt", "mine", "holds other files"),
        ("study.json", "[", "damaged"),
        ("study.json", '{"format": 2, "seed": 1}', "has format 2"),
    ],
)
def test_a_folder_that_is_not_a_study_is_left_alone(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        study("tensor-wumpus", steps=10, out=tmp_path)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [(name, text)]
