"""`--html`, a report's links, and notebooks. What the page does with its scenes is tested in a browser."""

import html
import pickle
import re
import shutil
from dataclasses import dataclass

import pytest

import ponder
from ponder.arena import album, loss_replays
from ponder.arena.replay_files import SIGNATURE
from ponder.view.replay import Replay

MARKUP = "</script><img src=x onerror=alert(1)>"


@dataclass(frozen=True)
class Counting:
    target: int = 3

    def start(self):
        return 0

    def actions(self, n):
        return [1] * (n < abs(self.target))

    def result(self, n, action):
        return n + action

    def is_goal(self, n):
        return n == self.target

    def show(self, n):
        return f"at {n}"


@dataclass(frozen=True)
class Picking:
    """The score is the sum of the numbers picked."""

    turns: int = 3

    def start(self):
        return 0, 0

    def player(self, state):
        return 0

    def actions(self, state):
        return [0, 1]

    def result(self, state, action):
        return state[0] + 1, state[1] + action

    def is_over(self, state):
        return state[0] == self.turns

    def score(self, state, player):
        return state[1]


class Keen:
    def act(self, percept):
        return 1


class Idle:
    def act(self, percept):
        return 0


def changing(later, after):
    """An agent that is idle for some moves, and then does something else. Ponder cannot reset its count."""
    moves = iter(range(10**6))

    class Changing:
        def act(self, percept):
            return 0 if next(moves) < after else later()

    return Changing


@pytest.fixture
def pages(monkeypatch):
    """The replays that were turned into pages."""
    made, as_html = [], Replay.html
    monkeypatch.setattr(Replay, "html", lambda self: made.append(self) or as_html(self))
    return made


@pytest.fixture
def no_plots(monkeypatch):
    names = [f"{name}.svg" for name in ("score", "differences", "outcomes")]
    monkeypatch.setattr("ponder.view.plots.Plots.files", lambda self: dict.fromkeys(names, b""))


def captions(track):
    return [thought.picture.caption for _, _, thought in track.steps]


def test_a_plan_draws_itself_and_is_still_a_value():
    class Local(Counting):  # which cannot be pickled
        pass

    plan = ponder.BreadthFirst().solve(Local(), 1)
    (track,) = ponder.replay(plan).scenes[0].tracks
    assert captions(track) == ["at 1", "at 2", "at 3"]
    assert track.steps[0].thought.facts["cost"] == 2
    assert plan._repr_html_().startswith("<iframe")
    copy = pickle.loads(pickle.dumps(plan))
    assert copy == plan
    assert copy._repr_html_() is None
    assert captions(ponder.replay(copy, game=Local()).scenes[0].tracks[0]) == captions(track)


def test_an_unsolved_plan_shows_its_start():
    plan = ponder.BreadthFirst().solve(Counting(-3), 2)
    ((_, _, thought),) = ponder.replay(plan).scenes[0].tracks[0].steps
    assert (thought.picture.caption, thought.reason) == ("at 2", plan.message)


def test_an_episode_is_played_again_only_if_it_is_the_same():
    run = ponder.run(Picking(), Keen)
    assert run._repr_html_().startswith("<iframe")
    (episode,) = run
    assert [step.action for step in ponder.replay(episode).scenes[0].tracks[0].steps] == [*"111", None]
    assert pickle.loads(pickle.dumps(episode)) == episode
    (episode,) = ponder.run(Picking(), changing(lambda: 1, after=3))
    assert "played differently" in episode._repr_html_()


@pytest.mark.parametrize("moves", [1999, 2000, 2600])
@pytest.mark.parametrize("kind", ["plan", "run", "explained"])
def test_a_long_game_keeps_its_beginning_and_its_end(kind, moves):
    if kind == "plan":
        replay = ponder.replay(ponder.BreadthFirst().solve(Counting(moves)))
    else:
        run = ponder.run(Picking(moves), Keen, explain=True)
        replay = ponder.replay(run if kind == "run" else [*run])
    (track,) = replay.scenes[0].tracks
    shown = [int(re.search(r"\d+", each)[0]) for each in captions(track)]
    assert shown == [*range(1500), *range(moves - 499, moves + 1)]
    assert bool(replay.omissions) == (moves > 1999) == (f"skips {moves - 1999} step" in track.summary)


def test_run_prints_the_same_with_html(ponder_, tmp_path, pages):
    command = ["run", "wumpus", "--agent", "logic", "--seed", 1, "--json"]
    alone, ran = ponder_(*command), ponder_(*command, "--html", tmp_path / "a.html")
    assert ran.output == alone.output
    assert "a.html" in ran.errors
    assert SIGNATURE in (tmp_path / "a.html").read_bytes()[:1000]
    both = ponder_(*command, "--agent", "random", "--html", tmp_path / "a.html").records
    assert both[0] == alone.records[0] | {"agent": "logic"}
    for track, record in zip(pages[1].scenes[0].tracks, both, strict=True):
        assert [track.label, *(step.action for step in track.steps)] == [
            record["agent"],
            *record["actions"],
            None,
        ]
    assert [each.name for each in tmp_path.iterdir()] == ["a.html"]


def test_solve_notes_what_is_not_solved_and_what_is_left_out(ponder_, tmp_path, pages, monkeypatch):
    monkeypatch.setattr(album, "MOST_STEPS", 2)
    (tmp_path / "boards").write_text("2 1/3 _\n1 1/3 _\n2 1/3 _\n")
    ran = ponder_("solve", "npuzzle", tmp_path / "boards", "--html", tmp_path / "a.html")
    assert [each.title.rpartition(" ")[2] for each in pages[0].scenes] == ["(unsolvable)", "(invalid)"]
    assert "the first 2 of 3" in pages[0].title
    assert "the first 2 of 3" in ran.errors


def test_text_stays_text(tmp_path):
    replay = ponder.replay(ponder.BreadthFirst().solve(Counting()), title=MARKUP)
    assert "<img src=x" not in replay.save(tmp_path / "a.html").read_text("utf-8")
    assert "<img src=x" not in html.unescape(re.search('srcdoc="([^"]*)"', replay._repr_html_())[1])


@pytest.mark.parametrize(
    ("name", "message"), [("notes", "not a replay"), (".", "is a folder"), ("no/a.html", "No such file")]
)
def test_a_bad_file_is_refused_before_any_work(ponder_, tmp_path, name, message):
    (tmp_path / "notes").write_text("mine")
    ran = ponder_("run", "wumpus", "--html", tmp_path / name)
    assert (ran.status, ran.output) == (2, "")
    assert message in ran.errors
    assert (tmp_path / "notes").read_text() == "mine"


def test_a_report_links_to_the_loser_beside_its_rival(tmp_path, pages, no_plots):
    for _ in "begun", "resumed":
        comparison = ponder.compare(Picking(), [Keen, Idle], trials=2, out=tmp_path)
        assert 'href="replays.html#1"' in (tmp_path / "report.html").read_text("utf-8")
        (scene,) = pages.pop().scenes
        assert [(each.label, captions(each)[-1]) for each in scene.tracks] == [
            ("Idle", "(3, 0)"),
            ("Keen", "(3, 3)"),
        ]
        (tmp_path / "replays.html").unlink()
    assert "replays.html" not in comparison._repr_html_()
    assert "Keen has the best" in comparison._repr_html_()


def fail():
    raise ValueError(MARKUP)


@pytest.mark.parametrize(("later", "message"), [(lambda: 1, "played differently"), (fail, "failed when")])
def test_a_loss_that_does_not_recur_is_not_shown(tmp_path, no_plots, later, message):
    ponder.compare(Picking(), [Keen, changing(later, after=3)], trials=1, out=tmp_path)
    report = (tmp_path / "report.html").read_text("utf-8")
    assert message in report
    assert "href" not in report
    assert MARKUP not in report


def test_a_loss_with_no_time_left_is_not_shown(tmp_path, no_plots, monkeypatch):
    monkeypatch.setattr(loss_replays, "MOST_SECONDS", 0)
    ponder.compare(Picking(), [Keen, Idle], trials=1, out=tmp_path)
    assert "would take too long" in (tmp_path / "report.html").read_text("utf-8")


def test_someone_elses_page_in_the_folder_is_kept(tmp_path, no_plots):
    folder = tmp_path / "out"
    ponder.compare(Picking(), [Keen, Idle], trials=1, out=folder)
    (folder / "replays.html").write_text("mine")
    assert "not Ponder's" in ponder.compare(Picking(), [Keen, Idle], trials=1, out=folder).notes[0]
    assert "href" not in (folder / "report.html").read_text("utf-8")
    shutil.copy(folder / "replays.html", tmp_path)
    with pytest.raises(ponder.InputError, match=r"replays\.html of something else"):
        ponder.compare(Picking(), [Keen, Idle], trials=1, out=tmp_path)
    assert (folder / "replays.html").read_text() == "mine"


def test_threads_bound_an_agents_own(monkeypatch):
    asked = []
    monkeypatch.setattr("ponder.arena.contestants.Deciding", lambda decider, game: asked.append(decider))
    for own in "all", 8, 1:
        ponder.run(Picking(), ponder.MCTS(10, threads=own), threads=2)
    assert [each.threads for each in asked] == [2, 2, 1]
