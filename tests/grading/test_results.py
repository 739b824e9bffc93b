import base64
import csv
import gzip
import html
import json
import random
import re

import pytest

import ponder
from ponder.arena.batch import batch_of
from ponder.arena.tally import Tally
from ponder.core.faults import MethodResult
from ponder.grading import ranking, results
from ponder.grading.assignment import Assignment
from ponder.grading.marks import Incident, Marks
from ponder.grading.rubric import ByMean, Rubric, Scale

SEED, TRIALS = 918273645546372819918273645, 40
WUMPUS = Assignment("wumpus", {}, SEED, None, TRIALS)
RUBRIC = Rubric(replays=True, parts=[ByMean("Mean", Scale([(0, 10)]))])


def marks_of(name, scores, **others):
    outcomes = ["error" if each is None else "left" for each in scores]
    return Marks(name, "", scores, outcomes, [1] * len(scores), **others)


def published(folder, all_marks, assignment=WUMPUS, rubric=RUBRIC):
    records = results.records_of(assignment, all_marks, rubric, -1000)
    results.publish(folder, assignment, all_marks, records, rubric, -1000)
    with (folder / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def replay_in(page):
    packed = re.search(r'id="replay">([^<]*)', html.unescape(page))[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


@pytest.mark.parametrize("choices", [[0, 1], [-3.5, 20, 990, None]])
def test_the_figures_are_those_of_a_comparison(choices):
    rng = random.Random(1)
    all_marks = [marks_of(name, rng.choices(choices, k=TRIALS)) for name in "abcdef"]
    tally = Tally(list("abcdef"))
    rows = ([("", -1000 if score is None else score) for score in each.scores] for each in all_marks)
    tally.add(range(TRIALS), [batch_of(each, ["score"], 0) for each in rows])
    for ours, theirs in zip(
        results.records_of(WUMPUS, all_marks, RUBRIC, -1000), tally.records(), strict=True
    ):
        assert all(ours[key] == theirs[key] for key in ("mean", "sd", "ci", "trials"))
        assert {name: gap | {"measures": {}} for name, gap in ours["versus"].items()} == theirs["versus"]
        assert str(SEED) not in repr(ours)


def test_groups_rest_on_paired_differences():
    luck = random.Random(2).choices(range(1000), k=TRIALS)
    gains = {"last": [0, 0], "best": [50, 50], "twin": [50, 50], "close": [90, 8]}
    all_marks = [
        marks_of(name, [each + gain[at % 2] for at, each in enumerate(luck)]) for name, gain in gains.items()
    ]
    records = results.records_of(WUMPUS, [*all_marks, Marks("unplayed", "")], RUBRIC, -1000)
    assert [(each["rank"], each["group"]) for each in records] == [(4, 2), (1, 1), (1, 1), (3, 1), (5, 3)]
    assert results.describe(records).splitlines()[1].startswith("best")


def test_a_large_class_keeps_its_groups_with_fewer_pairs(monkeypatch):
    rng = random.Random(3)
    all_marks = [marks_of(str(each), [rng.gauss(each, 60) for _ in range(TRIALS)]) for each in range(80)]
    full = results.records_of(WUMPUS, all_marks, RUBRIC, 0)
    monkeypatch.setattr(ranking, "MOST_FOR_ALL_PAIRS", 5)
    monkeypatch.setattr(ranking, "NEIGHBOURS", 1)
    bounded = results.records_of(WUMPUS, all_marks, RUBRIC, 0)
    assert [each["group"] for each in bounded] == [each["group"] for each in full]
    assert sum(len(each["versus"]) for each in bounded) <= 4 * 80


def test_names_stay_text_and_each_gets_a_page(tmp_path):
    script = "<script>alert(1)</script>"
    names = [
        "=1+1",
        "+1+1",
        "@a",
        "\tb",
        "-c",
        script,
        "Ada",
        "ada",
        "../x",
        "Zoë",
        "\udcff",
        "李" * 85,
        "nul.py",
    ]
    texts = {
        "output": script,
        "stopped": script,
        "incidents": [Incident("error", script, script, 0)],
        "methods": [MethodResult(script, 0, 1, script)],
    }
    rows = published(tmp_path, [marks_of(name, [None, 5], **texts) for name in names])
    assert [row["submission"] for row in rows[:5]] == [f"'{name}" for name in names[:5]]
    assert rows[9]["submission"] == "Zoë"
    assert rows[0]["mean"] == "-497.5"
    assert len({row["page"].lower() for row in rows}) == len(names)
    assert {tmp_path / row["page"] for row in rows} == set((tmp_path / "students").iterdir())
    assert not any("<script" in page.read_text() for page in tmp_path.rglob("*.html"))
    assert (tmp_path / "trials.csv").read_text().splitlines()[1] == "'=1+1,0,-1000,error,1"
    assert "Ada" not in (tmp_path / rows[9]["page"]).read_text()


def test_only_our_own_stale_pages_are_removed(tmp_path):
    published(tmp_path, [marks_of("gone", [1])])
    (tmp_path / "students/notes.html").write_text("mine")
    published(tmp_path, [marks_of("ada", [1])])
    assert sorted(each.name for each in (tmp_path / "students").iterdir()) == ["ada.html", "notes.html"]


class First:
    def __init__(self, game):
        self.game = game

    def act(self, state):
        return next(iter(self.game.actions(state)))


class Forward:
    def act(self, percept):
        return "forward"


@pytest.mark.parametrize(
    ("world", "agent"), [("wumpus", Forward), ("2048", First), ("connect4", [First] * 2)]
)
def test_a_replay_shows_the_game_that_was_played_and_no_seed(tmp_path, world, agent):
    (episode,) = ponder.run(world, agent, seed=SEED, trial=3, steps=30, explain=True)
    marks = marks_of("ada", [0, 0, 0, episode.score], worst=(3, episode.actions))
    assignment = Assignment(world, {}, SEED, None, 4, 30)
    page = (tmp_path / published(tmp_path, [marks], assignment)[0]["page"]).read_text()
    ours, theirs = (
        [frame["picture"] for frame in replay_in(each)["scenes"][0]["tracks"][0]["frames"]]
        for each in (page, ponder.replay(episode).html())
    )
    assert ours[: len(episode.actions)] == theirs[: len(episode.actions)]
    assert len(ours) == len(theirs)
    assert str(SEED) not in page + repr(replay_in(page)) + (tmp_path / "leaderboard.html").read_text()
    published(tmp_path, [marks], assignment, Rubric())
    assert "<iframe" not in (tmp_path / "students/ada.html").read_text()


def test_a_hidden_maps_name_is_in_no_page(tmp_path):
    (tmp_path / "secret.txt").write_text("4 4\n2 2\n3 3\n0\n")
    assignment = Assignment("wumpus", {}, SEED, str(tmp_path / "secret.txt"), 1)
    published(tmp_path, [marks_of("ada", [None], worst=(0, []))], assignment)
    page = (tmp_path / "students/ada.html").read_text()
    assert "secret" not in page + repr(replay_in(page)) + (tmp_path / "leaderboard.html").read_text()
