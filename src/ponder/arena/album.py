"""Gathers episodes and solutions as the scenes of one replay, up to what a page can hold."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ponder.arena import watching
from ponder.arena.batch import Episode, Step
from ponder.arena.replay_files import Replay
from ponder.arena.solving import Solution
from ponder.arena.solving_agents import steps_of
from ponder.arena.watching import FIRST_STEPS, kept_places
from ponder.core.picture import Picture
from ponder.core.plan import Plan
from ponder.core.thought import Thought
from ponder.view.outcomes import episode_summary, solution_summary
from ponder.view.replay import Scene, Track
from ponder.view.text import count

MOST_SCENES, MOST_STEPS, MOST_TILES = 200, 20_000, 50_000_000


class Album:
    """The scene that passes a limit is the last."""

    def __init__(self, title: str, most_scenes: int = MOST_SCENES) -> None:
        self.title, self.scenes, self._most_scenes = title, list[Scene](), most_scenes
        self._steps = self._tiles = self._abridged = 0
        self.left_out = 0

    @property
    def is_full(self) -> bool:
        return len(self.scenes) >= self._most_scenes or self._steps >= MOST_STEPS or self._tiles >= MOST_TILES

    def add_episodes(self, episodes: Sequence[Episode], labels: Sequence[str], title: str = "") -> None:
        """Explained episodes of one trial, to stand side by side."""
        if self.is_full:
            self.left_out += 1
            return
        tracks = []
        for each, label in zip(episodes, labels, strict=True):
            steps = [each.steps[at] for at in kept_places(len(each.steps))]
            summary = f"{episode_summary(each.score, each.outcome, len(each.actions))}."
            summary += f" {each.facts['verdict']}" if "verdict" in each.facts else ""
            tracks.append(self._track(label, steps, len(each.actions) + 1, summary))
        self.scenes.append(Scene(title or episodes[0].name, tracks))

    def add_solution(self, solution: Solution) -> None:
        if self.is_full:
            self.left_out += 1
            return
        record, game = solution.record, solution.game
        summary = solution_summary(record).partition("\n")[0].removeprefix(f"{solution.name}: ")
        title = solution.name + f" ({record['status']})" * (record["status"] != "solved")
        if solution.plan:
            self.add_plan(game, solution.plan, None, title, summary * (record["status"] == "solved"))
            return
        picture = Picture((), caption=summary) if game is None else watching.picture_of(game, game.start())
        facts = {key: value for key, value in record.items() if key not in ("name", "status", "message")}
        step = Step(None, None, Thought(summary, picture, facts))
        self.scenes.append(Scene(title, [self._track(solution.name, [step], 1, summary)]))

    def add_plan(self, game: Any, plan: Plan[Any, Any], start: Any, title: str, summary: str) -> None:
        steps = [*steps_of(game, plan, start, abridges=True)]
        label = "Plan" if plan.status == "solved" else "No plan"
        self.scenes.append(Scene(title, [self._track(label, steps, len(plan.states), summary)]))

    def _track(self, label: str, steps: list[Step], positions: int, summary: str) -> Track:
        if (missing := positions - len(steps)) > 0 and len(steps) > FIRST_STEPS:
            self._abridged += 1
            summary += f" After step {FIRST_STEPS:,}, this replay skips {count(missing, 'step')}."
            action, percept, thought = steps[FIRST_STEPS]
            reason = f"The replay has skipped {count(missing, 'step')}. {thought.reason}"
            steps[FIRST_STEPS] = Step(action, percept, replace(thought, reason=reason))
        self._steps += len(steps)
        self._tiles += len(steps) * _tiles_in(steps[0].thought.picture)
        return Track(label, steps, summary)

    def replay(self) -> Replay:
        title, omissions = self.title, []
        if self.left_out:
            part = f"the first {len(self.scenes):,} of {len(self.scenes) + self.left_out:,}"
            title += f" ({part})"
            omissions.append(f"To stay small, the replay holds only {part} games.")
        if self._abridged:
            omissions.append(f"The replay skips the middle of {count(self._abridged, 'long game')}.")
        return Replay(title, self.scenes, omissions=tuple(omissions))


def _tiles_in(picture: Picture | None) -> int:
    if picture is None:
        return 0
    return len(picture.tiles) * len(picture.tiles[0]) if len(picture.tiles) else len(picture.caption)
