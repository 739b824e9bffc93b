import csv
import heapq

import numpy as np
import pytest
from cave_games import agree, last_state, story

from ponder.arena.episode import play
from ponder.native.kernels import run
from ponder.worlds.caves import Wampa, Wumpus, build
from ponder.worlds.caves.agents.omniscient import make_player
from ponder.worlds.caves.terms import ACTIONS


def best_score(game, cave):
    """Try every action in every state, the cheapest first."""
    start = game.start_on(cave)
    best = game.score(game.give_up(start)) if isinstance(game, Wampa) else -np.inf
    queue, seen = [(0, start[1:])], set()
    while queue:
        state = type(start)(cave, *heapq.heappop(queue)[1])
        if game.is_over(state):
            best = max(best, game.score(state))
        elif (key := (state.x, state.y, state.heading, state.deeds)) not in seen:
            seen.add(key)
            for after in (game.result(state, action) for action in ACTIONS):
                heapq.heappush(queue, (-game.score(after._replace(ending=state.ending)), after[1:]))
    return best


@pytest.mark.parametrize(
    "game",
    [
        Wumpus(),
        Wumpus(arrow_cost=0),
        Wumpus(reward=40, step_cost=3),
        Wumpus(most_cost=15),
        Wumpus(size=(1, 5)),
        Wampa(),
        Wampa(reward=20),
    ],
    ids=repr,
)
def test_no_way_of_playing_scores_more(game):
    player = make_player(game)
    for seed in range(40):
        cave = game.draw(seed)
        assert game.score(last_state(game, player, cave)) == best_score(game, cave)


def _score_all(game, player, caves, sizes, scores):
    for at in range(len(scores)):
        cave = caves[at, : sizes[at, 1], : sizes[at, 0]].copy()
        scores[at] = game.score(play(game, player, game.start_on(cave), (0, 0), 10**6)[0])


def test_published_scores(data):
    def room(text):
        return tuple(map(int, text.split()))

    with (data / "wumpus" / "caves_10000.csv").open() as file:
        rows = list(csv.DictReader(file))
    sizes = np.array([(int(row["columns"]), int(row["rows"])) for row in rows])
    caves, scores = np.zeros((len(rows), 7, 7), np.uint8), np.zeros(len(rows), np.int64)
    for cave, row, (width, height) in zip(caves, rows, sizes.tolist(), strict=True):
        pits = [
            (x, y) for x, y in map(room, filter(None, row["pits"].split(";"))) if x < width and y < height
        ]
        cave[:height, :width] = build((width, height), room(row["wumpus"]), room(row["gold"]), pits)
    run("games", _score_all, Wumpus(), make_player(Wumpus()), caves, sizes, scores)
    assert scores.tolist() == [int(row["omniscient"]) for row in rows]
    assert scores.mean() == pytest.approx(712.8, abs=0.05)


def test_it_stops_at_once_if_the_gold_is_walled_in():
    cave = build((3, 3), (0, 2), (2, 2), [(1, 2), (2, 1)])
    ((action, reason),) = story(Wumpus(), make_player(Wumpus()), cave)
    assert action == "climb"
    assert "No plan fetches the gold at (2,2)" in reason
    state = last_state(Wampa(), make_player(Wampa()), cave)
    assert (Wampa().outcome(state), state.steps) == ("stuck", 0)


def test_gold_on_the_start_and_under_the_wumpus():
    game, player = Wumpus(), make_player(Wumpus())
    assert [name for name, _ in story(game, player, build((2, 1), (1, 0), (0, 0)))] == ["grab", "climb"]
    told = story(game, player, build((2, 1), (1, 0), (1, 0)))
    assert told[0] == (
        "shoot",
        "Action 1 of 7 in the cheapest plan to fetch the gold at (1,0), which scores 983.",
    )


@pytest.mark.parametrize("game", [Wumpus(), Wampa()], ids=["wumpus", "wampa"])
def test_compiled_play_agrees(game):
    assert agree(game, make_player, 100)
