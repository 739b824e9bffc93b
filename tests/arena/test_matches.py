import shlex
from collections import Counter

import numpy as np
import pytest

import ponder
from ponder.arena.elo import ratings
from ponder.arena.schedule import schedule_of

TIC_TAC_TOE = "examples/tictactoe.py"


@pytest.mark.parametrize(
    ("agents", "seats"), [(1, 2), (2, 2), (4, 2), (1, 3), (2, 3), (3, 3), (4, 3), (3, 5)]
)
def test_every_agent_takes_every_seat_equally_often(agents, seats):
    schedule = schedule_of(agents, seats)
    counts = Counter((agent, seat) for agent, own in enumerate(schedule.appearances) for _, seat in own)
    assert (len(counts), len(set(counts.values()))) == (agents * seats, 1)


def test_ratings_recover_the_strengths_that_made_the_results():
    true = np.array([-300.0, 50, 250])
    expected = 1 / (1 + 10 ** ((true[None] - true[:, None]) / 400))
    shares = (expected.sum(1) - 0.5) / 2
    found = ratings(shares, [(each - 0.02, each + 0.02) for each in shares], 10**6)
    assert [rating for rating, _ in found] == pytest.approx(true, abs=0.1)
    assert all(low < rating < high for rating, (low, high) in found)
    (strong, interval), (weak, _) = ratings([0.75, 0.25], [(0.5, 1), (0, 0.5)], 10**6)
    assert (strong - weak, *interval) == pytest.approx((190.85, 0, np.inf), abs=0.01)


def test_a_round_robin():
    comparison = ponder.compare(TIC_TAC_TOE, ["minimax", "minimax:depth=1", "random"], trials=38, seed=1)
    perfect, greedy, aimless = comparison.records
    assert (perfect["trials"], perfect["losses"], perfect["measures"]["seat"]["mean"]) == (40, 0, 0.5)
    assert sum(each["wins"] - each["losses"] for each in comparison.records) == 0
    assert perfect["mean"] == (perfect["wins"] + perfect["draws"] / 2) / 40
    assert perfect["elo_ci"][0] > max(greedy["elo"], aimless["elo"])


def test_openings_vary_and_each_is_played_from_both_seats():
    agents = ["minimax:depth=1", "minimax:depth=2"]
    games = [next(iter(ponder.run("connect4", agents, seed=1, trial=trial))) for trial in range(12)]
    openings = [tuple(game.actions[:4]) for game in games]
    assert openings[::2] == openings[1::2]
    assert len(set(openings)) == 6
    assert [game.facts["seat"] for game in games] == [0, 1] * 6
    record = ponder.compare("connect4", agents, seed=1, trials=12).records[0]
    assert record["outcomes"] == Counter(game.outcome for game in games)


def test_a_telling_loss_is_replayed(ponder_):
    comparison = ponder.compare(TIC_TAC_TOE, ["minimax", "mcts:simulations=9", "random"], trials=8, seed=2)
    loss = comparison["random"]["telling_loss"]
    (record,) = ponder_(*shlex.split(loss["command"])[1:], "--json").records
    assert (record["outcome"], record["seats"][record["seat"]]) == ("loss", "random")
    searched = next(step for step in record["explanation"] if "options" in step)
    assert searched["line"][0] == searched["action"]


class Auction:
    """Three players each name a number. The highest wins."""

    def start(self):
        return ()

    def player(self, state):
        return len(state)

    def actions(self, state):
        return range(3)

    def result(self, state, action):
        return (*state, action)

    def is_over(self, state):
        return len(state) == 3

    def score(self, state, player):
        return state[player]


def test_three_players():
    bidders = [type(f"Bids{bid}", (), {"act": lambda self, state, bid=bid: bid}) for bid in (2, 2, 0)]
    records = ponder.compare(Auction, bidders, trials=6, opening=0).records
    assert [(each["mean"], each["outcomes"]) for each in records] == [(0.75, {"draw": 6})] * 2 + [
        (0, {"loss": 6})
    ]


def test_files_of_one_name_meet_and_an_illegal_move_is_blamed(ponder_, tmp_path):
    for folder, pick in ("low", "min"), ("high", "max"), ("cheat", "lambda moves: 9"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "helper.py").write_text(f"pick = {pick}")
        (tmp_path / folder / "bot.py").write_text(
            "class Bot:\n def __init__(self, game): self.game = game\n"
            " def act(self, state):\n  import helper\n  return helper.pick(self.game.actions(state))"
        )
    low, high, cheat = (tmp_path / folder / "bot.py" for folder in ("low", "high", "cheat"))
    (game,) = ponder.run("connect4", [low, high], opening=0)
    assert (game.actions, game.outcome) == (list("1717171"), "win")
    ran = ponder_("compare", "connect4", "--agent", low, "--agent", cheat)
    assert ran.status == 2
    assert f"{cheat}: the agent returned 9, which is not a legal action" in ran.errors


def test_a_person_against_an_agent(ponder_):
    ran = ponder_("play", TIC_TAC_TOE, "--agent", "minimax", "--seat", 1, stdin="5 undo hint 2 3 6 8 9")
    assert ran.output.startswith("Player 0 played 1.\nX 2 3")
    assert "Hint: 5. It is worth 0 (proved)" in ran.output
    assert ran.output.endswith("a loss for you.\n")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("run 2048 --agent minimax", "Expectimax takes chance"),
        ("run wumpus --agent mcts", "partly hidden"),
        ("run npuzzle --agent mcts", "is a puzzle"),
        ("run connect4 --agent astar", "A solver needs a puzzle"),
        ("run connect4 --agent minimax:depth=0", "depth must be a whole number"),
        ("run connect4 --agent minimax:heuristic=manhattan", "There is no connect4 heuristic"),
        ("run connect4 --set moves=8", "the columns are 1 to 7"),
        ("run connect4 --of 2", "from 1 to 1"),
        ("run wumpus --agent logic --agent random", "for one player"),
        ("play connect4 --seat 2", "2 seats"),
        ("solve connect4", "Give a position"),
    ],
)
def test_bad_usage(ponder_, command, expected):
    ran = ponder_(*command.split())
    assert ran.status == 2
    assert expected in ran.errors
