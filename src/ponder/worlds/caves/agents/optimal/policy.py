"""The best action for each belief that best play can meet, as a table that is built once and cached."""

import threading
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ponder.core import cache, progress, workers
from ponder.core.errors import InputError
from ponder.native.containers import vector
from ponder.native.kernels import Call
from ponder.native.workspace import Workspace
from ponder.worlds.caves.agents.optimal.beliefs import Belief, Odds, before_the_start, key_of, moved
from ponder.worlds.caves.agents.optimal.floor import MOST_ROOMS, Floor, Table
from ponder.worlds.caves.agents.optimal.memo import Memo, new_memo
from ponder.worlds.caves.agents.optimal.solving import BLANK, Expectimax
from ponder.worlds.caves.inference.counting import PitCounter
from ponder.worlds.caves.rules import CaveGame
from ponder.worlds.caves.terms import CLIMB
from ponder.worlds.caves.wumpus import Wumpus

_building = threading.Lock()


class Entry(NamedTuple):
    key: int
    action: int
    """What to do now."""
    goal: int
    """The pose that this leads towards."""
    goal_action: int
    value: float
    risk: float
    """The chance that `goal_action` kills."""
    most_cost: int
    """The most that the rest of the game can cost, death aside."""


ENTRY = np.dtype(list(Entry.__annotations__.items()))
NO_ENTRY = Entry(0, 0, 0, 0, 0.0, 0.0, 0)


@dataclass(frozen=True)
class Recorder:
    solver: Expectimax
    entries: Memo[Entry]

    def record(self, belief: Belief) -> int:
        """Enter this belief and all that best play can lead to. Returns its `most_cost`."""
        at, is_known = self.entries.find(key_of(belief), NO_ENTRY)
        if is_known:
            return self.entries.values[at].most_cost
        solver, floor = self.solver, self.solver.floor
        value, goal, goal_action = solver.best(belief)
        action, risk, rest = goal_action, 0.0, 0
        if goal_action != CLIMB:
            risk = 1.0
            for chance, after in solver.odds.outcomes(moved(belief, goal), goal_action):
                risk -= chance
                if belief.pose == goal:
                    rest = max(rest, solver.cost_of_grab(belief, after) + self.record(after))
        if belief.pose != goal:
            action = floor.first_action(belief.visited, belief.pose, goal)
            rest = self.record(moved(belief, floor.after(belief.pose, action)))
        most_cost = solver.cost_of(action) + rest
        self.entries.values[at] = Entry(key_of(belief), action, goal, goal_action, value, risk, most_cost)
        return most_cost


def tabulate(
    game: Wumpus, floor: Floor, counter: PitCounter, safe: bool, ways_home: Table, start: Belief
) -> list[Entry]:
    """The entries. For a belief before the start, the first has the value of the whole game."""
    odds = Odds(floor, counter, new_memo(0.0), vector(0))
    recorder = Recorder(Expectimax(game, floor, odds, safe, ways_home, new_memo(BLANK)), new_memo(NO_ENTRY))
    if start.visited:
        recorder.record(start)
        return recorder.entries.values
    value, most_cost = 0.0, 0
    at, _ = recorder.entries.find(key_of(start), NO_ENTRY)
    for chance, belief in odds.arrivals(start):
        most_cost = max(most_cost, recorder.record(belief))
        value += chance * recorder.solver.best(belief).value
    recorder.entries.values[at] = Entry(key_of(start), 0, 0, 0, value, 0.0, most_cost)
    return recorder.entries.values


def arguments_for(game: Wumpus, floor: Floor, safe: bool, start: Belief | None = None) -> tuple[Any, ...]:
    ways_home = np.array([floor.way_home(floor.all_rooms(), pose)[0] for pose in range(len(floor.ahead))])
    return game, floor, PitCounter(float(game.pits)), safe, ways_home, start or before_the_start(floor)


def best_policy(game: CaveGame, safe: bool) -> tuple[Floor, Table]:
    """The cave's floor, and an array of `ENTRY` in the order of the keys."""
    if not isinstance(game, Wumpus):
        raise InputError("The agent `optimal` plays only `wumpus`. Try `logic`.")
    if game.size is None or game.size[0] * game.size[1] > MOST_ROOMS:
        raise InputError(
            f"The agent `optimal` needs a cave of known size, with at most {MOST_ROOMS} rooms: "
            "add `--set size=4x4`."
        )
    if min(game.reward, game.death_cost, game.arrow_cost) < 0 or game.step_cost <= 0:
        raise InputError("The agent `optimal` needs a step_cost above 0, and no reward or cost below 0.")
    floor = Floor.of(game.size)
    call = Call(tabulate, *arguments_for(game, floor, safe))
    settings = (*game.size, game.pits, game.reward, game.death_cost, game.step_cost, game.arrow_cost, safe)
    entries = _cached(f"{call.key}-{'-'.join(map(str, settings))}.policy", call)
    if (needed := int(entries["most_cost"][0])) > game.most_cost:
        raise InputError(
            f"The agent `optimal` plans without a limit on cost, and may spend {needed:,}: "
            f"add `--set most_cost={needed}`."
        )
    return floor, entries


def best_policy_from(game: Any, floor: Floor, safe: bool, belief: Belief) -> Table:
    """The entries for a belief that best play would never have led to."""
    return _search(Call(tabulate, *arguments_for(game, floor, safe, belief)), "Finding the best way on")


def expected_score(game: CaveGame, *, safe: bool = False) -> float:
    """The mean score of best play over all random caves. With `safe`, of the best that never dies."""
    return float(best_policy(game, safe)[1]["value"][0])


def _cached(name: str, call: Call) -> Table:
    while not _building.acquire(timeout=workers.TICK):  # a second thread waits for the first one's table
        workers.raise_if_cancelled()
    try:
        if saved := cache.load(name):
            return np.frombuffer(saved, ENTRY)
        entries = _search(call, "Finding the best policy, once")
        cache.save(name, entries.tobytes())
        return entries
    finally:
        _building.release()


def _search(call: Call, title: str) -> Table:
    workspace = Workspace()
    with progress.task(title):
        try:
            return workers.wait(workers.start(partial(_build, call, workspace)))
        finally:
            workspace.stop()


def _build(call: Call, workspace: Workspace) -> Table:
    call.load("the search for the best policy")
    with workspace:
        (address,) = call.run(workspace)
        entries = np.array(workspace.read(address, ENTRY), ENTRY)
    return entries[entries["key"].argsort()]
