import csv
import errno
import os
import signal
from collections import Counter
from dataclasses import dataclass
from typing import ClassVar

import pytest

import ponder
from ponder import InputError
from ponder.arena import checkpoints, learners, practice
from ponder.core import folders
from ponder.view import learning


@dataclass(frozen=True)
class Walk:
    """From a random place, reach 0. Each step costs 1, so the best score is minus the place."""

    length: int = 5
    seeds: ClassVar[list[int]] = []

    def start(self, seed):
        self.seeds.append(seed)
        return 1 + seed % self.length, 0

    def all_actions(self):
        return 1, -1

    def actions(self, state):
        return (1, -1) if state[0] < self.length else (-1,)

    def result(self, state, action):
        return state[0] + action, state[1] + 1

    def reward(self, state, action, after):
        return -1

    def situation(self, state):
        return state[0]

    def is_over(self, state):
        return state[0] == 0 or state[1] == 20

    def score(self, state, player):
        return -state[1]


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(learning, "plot", lambda record, curve: {})
    monkeypatch.setattr(practice, "QUIZZES", 4)


def train(agent="q-learning", **options):
    return ponder.train(Walk, agent, **{"steps": 3000, "seed": 1, "trials": 50} | options)


def contents(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir() if each.name != folders.LOCK}


def test_the_exam_is_what_compare_measures_and_the_policy_is_the_best(tmp_path):
    trained = train(out=tmp_path)
    Walk.seeds.clear()
    ponder.compare(Walk, "random", trials=50, seed=0)
    best = -sum(1 + seed % 5 for seed in set(Walk.seeds)) / 50
    assert trained.record["mean"] == pytest.approx(best)
    agents = [trained.policy, tmp_path, tmp_path / "policy.safetensors"]
    for record in ponder.compare(Walk, agents, trials=50, seed=0).records:
        assert record["ci"] == pytest.approx(trained.record["ci"])


def test_the_curve_runs_from_nothing_to_the_end(tmp_path):
    trained = train(out=tmp_path)
    with (tmp_path / "curve.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [int(row["steps"]) for row in rows] == sorted({point["steps"] for point in trained.curve})
    assert (rows[0]["steps"], int(rows[-1]["steps"])) == ("0", trained.record["steps"])
    assert float(rows[0]["ci_high"]) < float(rows[-1]["ci_low"])


def test_only_the_learners_time_counts(monkeypatch):
    clock, quiz = Counter(), practice.exams.quiz

    def tick():
        clock["now"] += 1
        return clock["now"]

    def slow_quiz(*arguments):
        clock["now"] += 1000
        return quiz(*arguments)

    monkeypatch.setattr(practice, "perf_counter", tick)
    monkeypatch.setattr(practice.exams, "quiz", slow_quiz)
    assert [point["seconds"] for point in train(steps=None, seconds=8).curve] == [0, 2, 4, 6, 8]


def test_long_episodes_make_a_shorter_exam_unless_its_size_is_given(monkeypatch):
    monkeypatch.setattr(practice.exams, "EXAM", practice.exams.Size(5000, steps=30))
    record = train(trials=None, steps=1).record
    assert 30 <= round(record["trials"] * record["length"]) < 60
    assert train(trials=77, steps=1).record["trials"] == 77


def test_a_seed_fixes_the_policy():
    first, again, other = (train(seed=each).policy.contents.checksum() for each in (1, 1, 2))
    assert first == again != other


def test_a_larger_budget_carries_on_with_new_episodes(tmp_path, monkeypatch):
    Walk.seeds.clear()
    ponder.compare(Walk, "random", trials=200, seed=0)
    ponder.compare(Walk, "random", trials=200, seed=1)
    examined = set(Walk.seeds)
    Walk.seeds.clear()
    first = train(out=tmp_path)
    before = set(Walk.seeds) - examined
    finished = train(out=tmp_path, seed=None)
    assert "finished already" in finished.notes[0]
    assert (finished.record, finished.curve) == (first.record, first.curve)

    Walk.seeds.clear()
    longer = train(out=tmp_path, steps=first.record["steps"] * 2)
    after = set(Walk.seeds) - examined
    assert "Resumed" in longer.notes[0]
    assert longer.curve[: len(first.curve)] == first.curve
    assert len(after) > 200
    assert len(after & before) < 30  # the game is surveyed from the same few starts


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"seed": 2}, "the seed 1, not 2"),
        ({"settings": {"length": 4}}, "length=5, not 4"),
        ({"agent": "dqn"}, "the agent q-learning, not dqn"),
        ({"agent": "q-learning:discount=0.123"}, "discount=.*, not 0.123"),
    ],
)
def test_another_course_is_refused_and_nothing_is_lost(tmp_path, change, said):
    train(out=tmp_path, steps=1)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=said):
        train(out=tmp_path, **change)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["curve.csv", "policy.safetensors", "checkpoint.safetensors"])
def test_someone_elses_file_is_left_alone(tmp_path, name):
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(InputError, match=name):
        train(out=tmp_path)
    assert contents(tmp_path) == {name: b"mine"}


def test_two_trainings_cannot_share_a_folder(tmp_path):
    with folders.locked(tmp_path, ""), pytest.raises(InputError, match="in use by a training"):
        train(out=tmp_path)


@pytest.mark.parametrize("writes", range(6))
def test_a_full_disk_at_any_write_keeps_a_checkpoint(tmp_path, monkeypatch, writes):
    steps, left = train(out=tmp_path, steps=1).record["steps"], [writes]

    def fsync(descriptor):
        left[0] -= 1
        if left[0] < 0:
            os.ftruncate(descriptor, 10)
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(InputError, match=r"No space left.*carry on"):
            train(out=tmp_path, steps=steps + 1)
    assert set(contents(tmp_path)) == {"checkpoint.safetensors", "policy.safetensors", "curve.csv"}
    assert next(iter(ponder.run(Walk, tmp_path, seed=1))).actions
    assert train(out=tmp_path, steps=steps + 1).record["steps"] > steps


def test_ctrl_c_saves_the_last_whole_moment(tmp_path, monkeypatch):
    kind, reached = learners.LEARNERS["q-learning"], []

    def interrupted(*arguments):
        learner = kind.learner(*arguments)
        learn = learner.learn

        def press_and_learn(progress):
            signal.raise_signal(signal.SIGINT)
            learn(progress)
            reached.append(learner.steps)

        learner.learn = press_and_learn
        return learner

    monkeypatch.setitem(learners.LEARNERS, "q-learning", type(kind)(**vars(kind) | {"learner": interrupted}))
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            train(out=tmp_path, steps=10**9)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, usual)
    assert [checkpoints.read(tmp_path)[0].steps] == reached


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"seconds": 1}, "not both"),
        ({"steps": 0}, "above 0"),
        ({"steps": None, "seconds": float("nan")}, "above 0"),
        ({"trials": 0}, "number of trials"),
        ({"device": "tpu"}, "no device 'tpu'"),
        ({"device": "cuda"}, "only on the CPU"),
        ({"agent": "q-lerning"}, "Did you mean 'q-learning'"),
        ({"agent": "dqn:width=0"}, "width=0 will not do"),
        ({"settings": {"lenght": 3}}, "Did you mean 'length'"),
    ],
)
def test_bad_input_makes_no_folder(tmp_path, options, said):
    with pytest.raises(InputError, match=said):
        train(out=tmp_path / "new", **options)
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("layouts", ["test", "all"])
def test_test_layouts_cannot_be_trained_on(layouts):
    with pytest.raises(InputError, match="its own exam"):
        ponder.train("tensor-wumpus", settings={"layouts": layouts})


def test_dqn_practises_and_is_examined_on_different_layouts(tmp_path):
    pytest.importorskip("torch", reason="PyTorch is not installed")
    options = {"steps": 3000, "seed": 1, "trials": 10, "threads": 1, "out": tmp_path}
    record = ponder.train("tensor-wumpus", "dqn:width=8", **options).record
    assert (record["settings"]["layouts"], record["exam"]) == ("train", {"layouts": "test"})
    played = [
        [
            next(iter(ponder.run("tensor-wumpus", agent, seed=0, trial=trial, settings=record["exam"]))).score
            for trial in range(10)
        ]
        for agent in (tmp_path, "optimal")
    ]
    assert [record["mean"], record["yardstick"]["mean"]] == pytest.approx([sum(each) / 10 for each in played])
    resumed = ponder.train("tensor-wumpus", "dqn:width=8", **options | {"steps": 4000})
    assert 4000 <= resumed.record["steps"] < 4256
    assert f"after {record['steps']:,} steps" in resumed.notes[0]
