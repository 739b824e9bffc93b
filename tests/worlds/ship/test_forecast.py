import numpy as np
import pytest

from ponder.arena.episode import play
from ponder.native.kernels import run
from ponder.worlds.ship import files, fire
from ponder.worlds.ship.bots.clairvoyant import Clairvoyant
from ponder.worlds.ship.bots.forecast import Forecast
from ponder.worlds.ship.bots.sight import Looking, sight_of
from ponder.worlds.ship.bots.simple import Bot2, Bot3
from ponder.worlds.ship.chart import BOT, DEADLINE, IGNITION, LIFELINE, NEVER, as_grid
from ponder.worlds.ship.hindsight import add_hindsight
from ponder.worlds.ship.rules import ACTION_NAMES, DOWN, NOT_YET, UP, Ship, State
from ponder.worlds.ship.world import WORLD

TRIAL = np.dtype([("could_win", bool), ("won", bool), ("steps", int), ("chance", float)])


def play_many(game, player, results):
    for seed in range(len(results)):
        start = game.start(seed)
        player.begin(game, start, seed)
        if not game.is_over(start):
            player.choose(game, start)
            results[seed, 3] = player.bot.chance if hasattr(player.bot, "chance") else 0.0
        end, steps = play(game, player, start, (0, seed), 10**9)
        results[seed, 0], results[seed, 1], results[seed, 2] = start.lost_at != 0, game.score(end, 0), steps


def trials(game, bot, count):
    results = np.zeros((count, 4))
    run("trials", play_many, game, Looking(bot), results)
    return np.rec.fromarrays(results.T, dtype=TRIAL)


def first_move(game, player, state):
    player.begin(game, state, 7)
    return player.choose(game, state)


def with_another_future(game, state, seed):
    """The same present, from which the fire goes on differently."""
    sight, chart = sight_of(state), state.chart.copy()
    times, edge = sight.present()
    for _ in fire.spread(times, edge, sight.stride, game.waits, seed, NEVER, fire.new_wheel(len(times))):
        pass
    is_clear = chart[:, IGNITION] > state.step
    chart[is_clear, IGNITION] = np.minimum(times[is_clear] + state.step, NEVER)
    chart[times >= 0, LIFELINE:] = -1
    add_hindsight(chart)
    return State(chart, state.bot, state.step, NOT_YET, state.ending)


def states_in_play(game, seeds, step):
    player = Looking(Bot2())
    for seed in seeds:
        state, _ = play(game, player, game.start(seed), (0, 0), step)
        if not game.is_over(state):
            yield state


def test_the_future_fire_cannot_change_its_move():
    game = Ship(size=12, q=0.4)
    forecast, close_calls, peeked = Looking(Forecast(game)), 0, 0
    for state in [*states_in_play(game, range(40), 0), *states_in_play(game, range(40, 80), 3)]:
        twins = [state, *(with_another_future(game, state, seed) for seed in range(3))]
        assert all(np.array_equal(game.percept(each).fire, game.percept(state).fire) for each in twins)
        assert len({(first_move(game, forecast, each), forecast.bot.chance) for each in twins}) == 1
        close_calls += 0 < forecast.bot.chance < 1
        peeked += len({first_move(game, Clairvoyant(), each) for each in twins}) > 1
    assert close_calls >= 10
    assert peeked >= 10, "the test would not catch a bot that looks at the future"


@pytest.mark.parametrize("size", [3, 4, 20])
@pytest.mark.parametrize("q", [0.0, 1e-9, 1.0])
def test_it_equals_clairvoyant_when_the_fire_is_certain(size, q):
    game = Ship(size=size, q=q)
    played = trials(game, Forecast(game), 400)
    assert np.array_equal(played.won, played.could_win)
    assert played.steps.max() < size * size


@pytest.mark.parametrize("q", [0.2, 0.6, 0.9])
def test_it_wins_whenever_it_can_outrun_the_fastest_fire(q):
    game, fastest = Ship(size=8, q=q), Ship(size=8, q=1.0)
    played, outrun = trials(game, Forecast(game), 150), 0
    for seed in range(len(played)):
        layout = game.draw(seed)
        layout[layout[:, IGNITION] > 0, IGNITION] = NEVER
        layout[layout[:, IGNITION] >= 0, LIFELINE:] = -1
        chart = fastest.draw_on(layout, 0)
        if chart[chart[BOT], DEADLINE] >= 0:
            outrun += 1
            assert played.won[seed]
    assert outrun > 50


@pytest.fixture(scope="module")
def paired():
    game = Ship(size=30, q=0.4)
    return trials(game, Forecast(game), 4000), trials(game, Bot3(), 4000)


def test_it_closes_most_of_the_gap_from_bot3_to_clairvoyant(paired):
    forecast, bot3 = paired
    gap = bot3.could_win.sum() - bot3.won.sum()
    assert gap > 40
    assert forecast.won.sum() - bot3.won.sum() > 0.7 * gap


@pytest.mark.parametrize(("low", "high"), [(0, 0.1), (0.1, 0.5), (0.5, 0.9), (0.9, 1)])
def test_its_chance_is_calibrated(paired, low, high):
    played = paired[0][(low <= paired[0].chance) & (paired[0].chance <= high)]
    error = played.won.std() / len(played) ** 0.5
    assert len(played) > 100
    assert played.won.mean() == pytest.approx(played.chance.mean(), abs=3 * error + 0.01)


def start_of(text, q):
    game = Ship(q=q)
    return game, game.start_on(game.draw_on(files.parse(text, "test"), 0))


def test_it_takes_a_longer_route_if_the_fire_will_cut_the_shorter():
    game, state = start_of(
        """
        ####F####
        ####.####
        ####.####
        .........
        @#######.
        .#######B
        .#######.
        .........
        """,
        0.7,
    )
    assert first_move(game, Looking(Bot3()), state) == UP
    assert first_move(game, Looking(Forecast(game)), state) == DOWN


@pytest.mark.parametrize("q", [0.3, 0.8])
def test_its_chance_and_danger_map_in_a_corridor_between_two_fires(q):
    """The bot needs two steps, and loses only if the right-hand fire lights the button in the first."""
    game, state = start_of("F...@.BF", q)
    bot, sight = Forecast(game), sight_of(state)
    bot.act(sight)
    danger = as_grid(bot.danger_map(sight), sight.stride)[0]
    assert bot.chance == pytest.approx(1 - q, abs=0.2)
    assert f"{bot.chance:.0%}" in bot.explain(sight)
    assert danger[[0, 3, 4, 5, 7]].tolist() == [1, 0, 0, 0, 1]
    assert danger[[1, 6]] == pytest.approx([1 - (1 - q) ** 3, q], abs=0.2)


def test_a_hint_follows_any_moves():
    game = Ship(size=12, q=0.2)
    states = [game.start(3)]
    for action in range(len(ACTION_NAMES)):
        states.append(game.result(states[-1], action))
    assert not game.is_over(states[-1])
    assert WORLD.episodes.hint(game, states, range(5)).split()[1].rstrip(".") in ACTION_NAMES[:4]


@pytest.mark.parametrize("seed", range(4))
def test_explaining_does_not_change_its_moves(ponder_, seed):
    command = "run", "ship", "--size", 15, "--set", "q=0.4", "--seed", seed, "--json"
    plain, explained = ponder_(*command), ponder_(*command, "--explain")
    assert plain.status == explained.status
    assert plain.records[-1]["actions"] == explained.records[-1]["actions"]
