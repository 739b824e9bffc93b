"""The generator, the fire and the endings, against the rules taken literally."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ponder
from ponder.worlds.ship import Ship, files
from ponder.worlds.ship.chart import BLOCKED, DEADLINE, IGNITION, STRIDE, as_grid
from ponder.worlds.ship.layout import OPEN, grow_tree
from ponder.worlds.ship.rules import ACTION_NAMES


def neighbours_in(grid):
    padded = np.pad(grid, 1).astype(int)
    return padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]


def shape_of(is_open):
    return is_open.sum(), (is_open & (neighbours_in(is_open) == 1)).sum()


def ignition(chart):
    return as_grid(chart[:, IGNITION], int(chart[STRIDE]))


def test_ships_have_the_published_statistics():
    trees = [as_grid(grow_tree(50, seed) & OPEN > 0, 52) for seed in range(25)]
    assert np.mean([*map(shape_of, trees)], axis=0) == pytest.approx([1513.5, 449.4], abs=7)
    assert not any((~tree & (neighbours_in(tree) == 1)).any() for tree in trees)

    class Surveyor:
        def act(self, percept):
            if percept.step == 0:
                shapes.append(shape_of(percept.open))
            return "wait"

    shapes = []
    ponder.compare("ship", Surveyor, trials=600, seed=1, steps=1)
    assert np.mean(shapes, axis=0) == pytest.approx([1737.2, 114.8], abs=1.5)
    assert np.std(shapes, axis=0) == pytest.approx([11.8, 7.6], rel=0.12)


@pytest.mark.parametrize("q", [0.01, 0.3, 0.9])
def test_the_fire_agrees_in_distribution_with_the_step_rule(q):
    layout = files.parse("F...\n.#..\n..@.\n#..B", "ship")
    is_open, runs, dice = ignition(layout) != BLOCKED, 1500, np.random.default_rng(1)
    game = Ship(q=q)
    fast = np.array([ignition(game.draw_on(layout, seed)) for seed in range(runs)]).astype(float)

    literal = np.where(np.broadcast_to(ignition(layout) == 0, fast.shape), 0, np.inf)
    for step in range(1, int(30 / q)):
        burning = np.pad(literal < step, [(0, 0), (1, 1), (1, 1)]).astype(int)
        counts = burning[:, :-2, 1:-1] + burning[:, 2:, 1:-1] + burning[:, 1:-1, :-2] + burning[:, 1:-1, 2:]
        literal[(dice.random(fast.shape) < 1 - (1 - q) ** counts) & is_open & (literal == np.inf)] = step

    horizon = 4 * len(layout)  # the fire is drawn for as long as a game can last
    fast, literal = (np.minimum(each, horizon + 1)[:, is_open] for each in (fast, literal))
    for ours, theirs in [
        *zip(fast.T, literal.T, strict=True),
        (fast[:, -1] - fast[:, 4], literal[:, -1] - literal[:, 4]),
    ]:
        gaps = [abs((ours <= step).mean() - (theirs <= step).mean()) for step in np.unique(theirs)]
        assert max(gaps) < 2.2 * (2 / runs) ** 0.5  # Kolmogorov and Smirnov's, at about 1 in 10,000


def test_a_wait_longer_than_the_wheel_is_kept():
    layout = files.parse("\n".join(["F.#" + "." * 97] + ["#" * 100] * 29 + ["@B" + "#" * 98]), "ship")
    game = Ship(q=0.001)
    assert np.mean([ignition(game.draw_on(layout, seed))[0, 1] for seed in range(400)]) == pytest.approx(
        1000, rel=0.15
    )


def after(drawing, q, actions):
    game = Ship(q=q)
    state = game.start_on(game.draw_on(files.parse(drawing, "ship"), 0))
    for name in actions.split():
        assert not game.is_over(state)
        state = game.result(state, ACTION_NAMES.index(name))
    return game.outcome(state), game.score(state), game.measures(state)[0], state.lost_at


@pytest.mark.parametrize(
    ("drawing", "q", "actions", "expected"),
    [
        ("@BF", 1, "right", ("success", 1, True, -1)),  # pressed before the fire spreads
        ("@BF", 1, "wait", ("button-burned", 0, True, 1)),
        ("@.BF", 1, "right", ("button-burned", 0, False, 0)),
        ("F@.B", 0, "left", ("bot-burned", 0, True, 1)),
        ("F@.B", 1, "right right", ("success", 1, True, -1)),
        ("F@.B", 1, "up", ("bot-burned", 0, True, 1)),
        ("@FB", 0, "", ("cut-off", 0, False, 0)),
        ("@....B\n###F##", 1, "right", ("cut-off", 0, False, 0)),
        ("F#@.B", 1, "wait " * 84, ("unfinished", 0, True, -1)),
    ],
)
def test_endings(drawing, q, actions, expected):
    assert after(drawing, q, actions) == expected


@given(st.integers(3, 9), st.sampled_from([0.1, 0.5, 1]), st.integers(0, 10**9))
def test_hindsight_equals_trying_every_move(size, q, seed):
    game, dice = Ship(size=size, q=q), np.random.default_rng(seed)
    state = game.start(seed)
    times, button = ignition(state.chart), game.percept(state).button

    def can_reach(percept, is_racing):
        places, step = np.zeros_like(percept.open), percept.step
        places[percept.bot] = times[percept.bot] > step
        for _ in range(size * size):
            places = (places | (neighbours_in(places) > 0)) & (times > step)
            if places[button]:
                return True
            step += is_racing
            places &= times > step
        return False

    while game.outcome(state) != "success":
        percept = game.percept(state)
        assert (state.chart[state.bot, DEADLINE] >= state.step) == can_reach(percept, True)
        assert (game.outcome(state) in ("", "unfinished")) == can_reach(percept, False)
        if game.is_over(state):
            break
        state = game.result(state, dice.integers(5))


def test_a_percept_is_read_only_and_holds_no_future():
    game = Ship(size=10)
    percept = game.percept(game.start(1))
    assert (percept.fire.sum(), percept.open.shape, percept.step, percept.q) == (1, (10, 10), 0, 0.3)
    assert percept.open[percept.bot] & percept.open[percept.button]
    for grid in percept.open, percept.fire:
        assert (grid.dtype, grid.base, grid.flags.writeable) == (bool, None, False)


@pytest.mark.parametrize(
    "setting", ["size=2", "size=1001", "size=4.5", "q=-0.1", "q=1.01", "q=nan", "q=high"]
)
def test_settings_out_of_range(ponder_, setting):
    ran = ponder_("run", "ship", "--set", setting)
    assert ran.status == 2
    assert f"{setting} will not do for ship. It must be" in ran.errors


CLEAN = "F..#\n.#@.\n...B\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.lower(),
        f"My ship, no. 2\n\n{CLEAN}\n\n",
        CLEAN.replace("\n", "\n\n"),
    ]
    + ["\n".join(separator.join(row) for row in CLEAN.split()) for separator in " ,;\t"],
)
def test_a_map_as_people_type_it(text):
    assert files.write(files.parse(text, "ship.txt")) == CLEAN


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "no ship here"),
        (CLEAN[:-2], "line 3: this row has 3 cells, but line 1 has 4"),
        (CLEAN.replace("F..", "Fx."), "line 1, cell 2: 'X' is not one of"),
        (CLEAN.replace("@", "."), r"one bot \(@\), but this has 0"),
        (CLEAN + "B...\n", r"one button \(B\), but this has 2"),
        (CLEAN.replace("F", "."), "needs a fire"),
        ("F@B" + "." * 998, "at most 1,000 cells a side"),
    ],
)
def test_bad_maps(text, expected):
    with pytest.raises(ponder.InputError, match=f"ship.txt.*{expected}"):
        files.parse(text, "ship.txt")


def test_a_saved_ship_plays_as_its_trial_does(tmp_path):
    ponder.generate("ship", tmp_path, count=5, seed=3, settings={"size": 12})
    drawn = [next(iter(ponder.run("ship", "bot2", seed=3, trial=k, settings={"size": 12}))) for k in range(5)]
    assert [each.actions for each in ponder.run("ship", "bot2", seed=3, map=tmp_path)] == [
        each.actions for each in drawn
    ]


def test_a_person_plays(ponder_, tmp_path):
    (tmp_path / "ship.txt").write_text(CLEAN)
    ran = ponder_("play", "ship", tmp_path / "ship.txt", "--set", "q=0", stdin="wait r d")
    assert ran.output.startswith("▲▲    ██\n  ██@@  \n      ()\n")
    assert ran.output.endswith("Over after 3 moves: success, score 1.\n")
