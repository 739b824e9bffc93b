"""Any built-in agent can be handed a game in the middle."""

import random

import pytest

from ponder.agents.players import Sensing
from ponder.core.errors import InputError
from ponder.worlds.catalog import find_world
from ponder.worlds.caves.cave import build
from ponder.worlds.caves.rules import EATEN, FELL, RAN_OUT, WON
from ponder.worlds.caves.terms import ACTION_NAMES, FORWARD

CAVE_MOVES = [0, 1, 2, 2, 2, 2, 2, 0, 1, 2, 3, 4, 5]


def stage(world, agent, settings=(), **options):
    episodes = find_world(world).episodes
    game, kind = episodes.game(dict(settings)), episodes.agents[agent]
    return episodes, game, kind.make(game, **{each.name: each.default for each in kind.options} | options)


def wander(game, seed, moves, most=40):
    """Random moves that do not end the game."""
    draws, states, actions = random.Random(seed), [game.start(seed)], []
    for action in draws.choices(moves, k=draws.randrange(most)):
        if not game.is_over(after := game.result(states[-1], action)):
            states.append(after)
            actions.append(action)
    return states, actions


def take_over(game, player, states, actions, narrator=None):
    """The last state, and the actions that the player took."""
    player.begin(game, states[0] if hasattr(player, "follow") else states[-1], 1)
    if hasattr(player, "follow"):
        assert player.follow(game, states, actions)
    if hasattr(narrator, "follow"):
        narrator.follow(states, actions)
    state, taken = states[-1], []
    while not game.is_over(state) and (action := player.choose(game, state)) is not None:
        if narrator:
            assert narrator.before(state, action).reason
        state = game.result(state, action)
        taken.append(action)
    return state, taken


def played(game, cave, moves):
    states, actions = [game.start_on(cave)], [ACTION_NAMES.index(move) for move in moves.split()]
    for action in actions:
        states.append(game.result(states[-1], action))
    return states, actions


@pytest.mark.parametrize(
    ("world", "agent"),
    [("wumpus", "logic"), ("wumpus", "cautious"), ("wampa", "logic"), ("wampa", "model-checking")],
)
def test_a_careful_agent_never_dies_and_keeps_gold_that_was_seen(world, agent):
    episodes, game, player = stage(world, agent, {"size": (4, 4)} if world == "wampa" else {})
    for seed in range(80):
        states, actions = wander(game, seed, CAVE_MOVES)
        narrator = episodes.narrator(game, player) if seed < 8 else None
        end, _ = take_over(game, player, states, actions, narrator)
        assert end.ending not in (FELL, EATEN, RAN_OUT), seed
        if agent != "cautious" and any(game.percept(state)[2] for state in states):
            assert end.ending == WON, seed


@pytest.mark.parametrize(
    ("world", "agent"),
    [
        *[("wumpus", each) for each in ("logic", "expected-utility", "cautious", "omniscient")],
        ("wampa", "model-checking"),
    ],
)
def test_taking_over_from_itself_changes_nothing(world, agent):
    _, game, player = stage(world, agent, {"size": (4, 4)})
    for seed in range(15):
        states = [game.start(seed)]
        end, actions = take_over(game, player, states, [])
        for action in actions[: len(actions) // 2]:
            states.append(game.result(states[-1], action))
        again, _ = take_over(game, player, states, actions[: len(actions) // 2])
        assert (again.ending, game.score(again)) == (end.ending, game.score(end)), seed


def test_no_one_beats_the_omniscient_from_anywhere():
    _, game, omniscient = stage("wumpus", "omniscient", {"size": (4, 4)})
    _, _, rival = stage("wumpus", "expected-utility", {"size": (4, 4)})
    for seed in range(40):
        history = wander(game, seed, CAVE_MOVES)
        best, other = (take_over(game, each, *history)[0] for each in (omniscient, rival))
        assert game.score(best) >= game.score(other), seed
        assert best.ending not in (FELL, EATEN, RAN_OUT)


def test_lookahead_plays_its_rollouts_from_the_whole_history():
    _, game, player = stage("wumpus", "expected-utility", lookahead=4)
    states, actions = wander(game, 3, CAVE_MOVES)
    player.begin(game, states[0], 1)
    player.follow(game, states, actions)
    assert len(actions) > 5
    assert player.agent.catch_up(states[0].cave)[1:] == states[-1][1:]


def test_optimal_goes_on_from_beliefs_that_its_own_play_never_meets():
    settings = {"size": (3, 2), "most_cost": 100}
    _, game, player = stage("wumpus", "optimal", settings)
    for seed in range(40):
        states, actions = wander(game, seed, CAVE_MOVES)
        end, _ = take_over(game, player, states, actions)
        assert not player.agent.is_surprised
        assert end.ending == WON or not any(game.percept(state).glitter for state in states)
    with pytest.raises(InputError, match="cannot take over"):
        take_over(game, player, *played(game, build((3, 2), (2, 1), (2, 0)), "left " * 99))


def test_cautious_turns_back_to_aim():
    _, game, player = stage("wumpus", "cautious")
    end, _ = take_over(game, player, *played(game, build((2, 2), (1, 0), (0, 1)), "left left forward"))
    assert end.ending == WON


def test_an_agent_that_cannot_follow_says_so():
    _, game, _ = stage("wumpus", "logic")
    assert Sensing(object()).follow(game, [game.start(0)] * 2, [FORWARD]) is False


@pytest.mark.parametrize("agent", ["bot1", "bot1-dfs", "bot2", "bot3", "bot4", "forecast", "clairvoyant"])
def test_a_bot_reaches_the_button_from_anywhere(agent):
    _, game, player = stage("ship", agent, {"size": 8, "q": 0})
    for seed in range(10):
        states, actions = wander(game, seed, range(5))
        if not game.is_over(states[-1]):
            assert game.outcome(take_over(game, player, states, actions)[0]) == "success"
