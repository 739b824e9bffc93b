import enum
import importlib
import sys
from pathlib import Path
from types import ModuleType

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ponder import GameError, InputError
from ponder.worlds.caves import Wampa, Wumpus, build
from ponder.worlds.caves.course import Agent, run_game, utils
from ponder.worlds.caves.course.dialects import WAMPA_COURSE, WUMPUS_COURSE
from ponder.worlds.caves.course.pilot import Pilot
from ponder.worlds.caves.rules import GRABBED, SHOT

STUDENTS = Path(__file__).parent / "students"
MY_AI = (STUDENTS / "wumpus" / "MyAI.py").read_text()
AGENT = (STUDENTS / "wampa" / "agent.py").read_text()


def load(dialect, source):
    module = ModuleType("student")
    with pytest.MonkeyPatch.context() as patch:
        for name, stand_in in dialect.modules.items():
            patch.setitem(sys.modules, name, importlib.import_module(stand_in))
        exec(source, vars(module))
    return module


def play(dialect, source, game, cave):
    agent, state = dialect.adapt(load(dialect, source), game)(), game.start_on(cave)
    while not game.is_over(state):
        action = agent.act(game.percept(state))
        state = game.give_up(state) if action is None else game.result(state, action)
    return game.outcome(state), game.score(state)


def test_a_my_ai_plays():
    # Forward, shoot, two forward, grab, two turns, three forward and climb: 11 actions and the arrow.
    assert play(WUMPUS_COURSE, MY_AI, Wumpus(), build((4, 4), (2, 0), (3, 0))) == ("gold", 979)
    assert play(WUMPUS_COURSE, MY_AI, Wumpus(), build((2, 4), (1, 3), (0, 3))) == ("left", -6)


def test_a_my_ai_may_bring_its_own_enum():
    names = ["CLIMB", "GRAB", "SHOOT", "FORWARD", "TURN_RIGHT", "TURN_LEFT"]
    actions, module, game = iter(enum.Enum("Action", names)), ModuleType("student"), Wumpus()
    module.MyAI = type("MyAI", (), {"getAction": lambda self, *senses: next(actions)})
    agent = WUMPUS_COURSE.adapt(module, game)()
    played = [game.name(agent.act(game.PERCEPTS[0])) for _ in names]
    assert played == ["climb", "grab", "shoot", "forward", "right", "left"]


def test_a_wampa_agent_plays():
    # Forward, shoot, two forward, grab, two turns, three forward and climb.
    assert play(WAMPA_COURSE, AGENT, Wampa(), build((2, 4), (0, 2), (0, 3))) == ("rescued", 989)
    assert play(WAMPA_COURSE, AGENT, Wampa(), build((2, 2), None, (1, 1))) == ("stuck", -2)
    scenario = {"grid": [2, 4], "wampa": [0, 2], "pits": [], "luke": [0, 3]}
    assert run_game(scenario, load(WAMPA_COURSE, AGENT).Agent, show=False) == (989, True, (0, 0))


def test_an_unknown_action_is_shown():
    cave = build((4, 4), (3, 3), (2, 2))
    with pytest.raises(GameError, match="returned 'jump'"):
        play(WUMPUS_COURSE, MY_AI.replace("return do.FORWARD", "return 'jump'"), Wumpus(), cave)
    with pytest.raises(GameError, match=r"returned \['left'\]"):
        play(WAMPA_COURSE, AGENT.replace('else "forward"', 'else ["left"]'), Wampa(), cave)


def test_other_files_are_left_alone():
    assert WAMPA_COURSE.adapt(load(WUMPUS_COURSE, MY_AI), Wampa()) is None
    assert WUMPUS_COURSE.adapt(load(WAMPA_COURSE, AGENT), Wumpus()) is None
    assert WAMPA_COURSE.adapt(load(WAMPA_COURSE, "class Agent:\n def act(self, percept): 0"), Wampa()) is None


@pytest.mark.parametrize(
    "source",
    [
        AGENT.replace("all_locs", "all_rooms"),
        AGENT.replace("is_facing_wampa", "is_facing_monster"),
        AGENT.replace("self, sensed_percepts", "self, sensed_percepts, current_location"),
        "from helper_types import Room\n" + AGENT,
        "from helper_types import *\n" + AGENT,
        "import helper_types\n" + AGENT,
    ],
    ids=range(6),
)
def test_other_years_are_named(source):
    with pytest.raises(InputError, match="another year's version"):
        WAMPA_COURSE.adapt(load(WAMPA_COURSE, source), Wampa())


@given(st.integers(0, 999), st.lists(st.sampled_from([0, 1, 2, 2, 2, 3, 4, 5]), min_size=30, max_size=80))
def test_dead_reckoning_follows_the_true_state(seed, actions):
    game = Wampa(size=(3, 3), pits=0.05, step_cost=2, arrow_cost=7)
    state, pilot = game.start(seed), Pilot(Agent, game)
    for action in actions:
        state = game.result(state, action)
        if game.is_over(state):
            break
        pilot.follow(action, game.percept(state))
        agent = pilot.agent
        assert (agent.loc, agent.score) == ((state.x, state.y), game.score(state))
        assert utils.get_direction(agent.degrees) == ("right", "up", "left", "down")[state.heading]
        assert (agent.blaster, agent.has_luke) == (not state.deeds & SHOT, bool(state.deeds & GRABBED))


def test_an_agents_world_keeps_its_secrets():
    world = Pilot(Agent, Wampa()).agent.world
    assert (world.get_location(), world.get_percepts()) == ([0, 0], [None] * 5)
    for secret in "pits", "wampa", "luke", "grid", "gridsize":
        with pytest.raises(AttributeError, match="hidden from agents"):
            getattr(world, secret)


@given(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), st.integers(-8, 8))
def test_facing_means_on_the_line_of_fire(wampa, turns):
    agent = Agent()
    agent.loc, agent.degrees, agent.KB.wampa = (1, -1), 90 * turns, wampa
    step = 1j * (-1j) ** (turns % 4)
    assert utils.is_facing_wampa(agent) == (complex(*wampa) in [1 - 1j + n * step for n in range(1, 7)])
