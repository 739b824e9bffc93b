import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ponder import GameError, InputError, PonderError
from ponder.worlds.caves import Wampa, build
from ponder.worlds.caves.agents.model_checker import make_player
from ponder.worlds.caves.cave import contents
from ponder.worlds.caves.course import S1, WampaWorld, run_game, visualize_world
from ponder.worlds.caves.scenario_files import cave_to_scenario

NONE = frozenset({()})
A, B, C = (-1, 1), (0, 2), (1, 1)


def after(*actions):
    """S1 after these actions, with the last percepts recorded but not yet reasoned about."""
    world = WampaWorld(S1)
    for action in actions:
        world.agent.record_percepts(world.get_percepts())
        world.agent.inference_algorithm()
        world.take_action(action)
    world.agent.record_percepts(world.get_percepts())
    return world


def worlds(*pairs):
    return {(frozenset(pits), wampa) for pits, wampas in pairs for wampa in wampas}


def test_the_assignments_step_0():
    agent = after().agent
    agent.inference_algorithm()
    assert agent.adjacent_locs((2, 3)) == {(1, 3), (3, 3), (2, 2), (2, 4)}
    assert agent.enumerate_possible_worlds() == {(NONE, ())}


def test_the_assignments_step_1():
    agent = after("forward").agent
    possible = agent.enumerate_possible_worlds()
    assert len(possible) == 20
    assert possible == worlds(
        (NONE, [(), A, B, C]),
        *[([A], [(), B, C]), ([B], [(), A, C]), ([C], [(), A, B])],
        *[([A, B], [(), C]), ([A, C], [(), B]), ([B, C], [(), A]), ([A, B, C], [()])],
    )
    assert agent.find_model_of_KB(possible) == worlds((NONE, [A, B, C]))
    expected = worlds((NONE, [B]), ([A], [B]), ([A, C], [B]), ([C], [B]))
    assert agent.find_model_of_query("wampa_in_room", B, possible) == expected
    assert agent.find_model_of_query("no_wampa_in_room", B, possible) == possible - expected
    with pytest.raises(InputError, match="no query 'pit'"):
        agent.find_model_of_query("pit", B, possible)


def test_the_assignments_step_6(capsys):
    world = after("forward", "left", "left", "forward", "left", "forward")
    visualize_world(world)
    assert capsys.readouterr().out == ". . . P\nW L P .\n. . . .\n. > P .\n\n"
    agent = world.agent
    expected = worlds(([(1, -1)], [A, B]), ([(2, 0)], [A, B]), ([(2, 0), (1, -1)], [A, B]))
    assert agent.find_model_of_KB(agent.enumerate_possible_worlds()) == expected
    agent.inference_algorithm()
    assert agent.choose_next_action() == "left"
    assert agent.explain() == "(1,1) is safe: none of the 6 models has a pit or the Wampa there"


def test_the_courses_scenarios(data):
    for file in (data / "wampa").iterdir():
        score, has_luke, loc = run_game(json.loads(file.read_text()), show=False)
        assert (score > 900, has_luke, loc) == (True, True, (0, 0))


@st.composite
def any_caves(draw):
    """Small caves, many of which cannot be won."""
    size = draw(st.integers(1, 5)), draw(st.integers(3, 4))
    luke, wampa, *others = draw(st.permutations([(x, y) for x in range(size[0]) for y in range(size[1])][1:]))
    return build(size, draw(st.sampled_from([wampa, wampa, None])), luke, others[: draw(st.integers(0, 3))])


@given(any_caves())
def test_it_concludes_what_the_full_enumeration_does_and_only_the_truth(cave):
    (width, height), wampa, _, pits = contents(cave)
    world = WampaWorld(cave_to_scenario(cave))
    agent, kb = world.agent, world.agent.KB
    while world.is_playing:
        agent.record_percepts(world.get_percepts())
        agent.inference_algorithm()
        assert not kb.safe_rooms & {*pits, wampa if world.wampaAlive else None}
        assert kb.pits <= set(pits)
        assert kb.wampa in (None, wampa)
        assert not any(0 <= x < width and 0 <= y < height for x, y in kb.walls)
        if len(agent.frontier()) <= 5:
            possible = agent.enumerate_possible_worlds()
            model = agent.find_model_of_KB(possible)
            for room in agent.frontier():
                pit, lair, no_pit, no_lair = (
                    model <= agent.find_model_of_query(f"{query}_in_room", room, possible)
                    for query in ("pit", "wampa", "no_pit", "no_wampa")
                )
                assert room in kb.pits or not pit
                assert (lair, no_pit and no_lair) == (room == kb.wampa, False)
        action = agent.choose_next_action()
        assert action in (None, "shoot", *agent.all_safe_next_actions())
        world.take_action(action)
    assert world.game.outcome(world.state) in ("rescued", "stuck")
    assert world.state.steps < 20 * width * height


def test_the_player_wins_random_caves_one_after_another():
    game = Wampa()
    player = make_player(game)
    for seed in range(40):
        state = game.start(seed)
        player.begin(game, state, seed)
        while not game.is_over(state):
            state = game.result(state, player.choose(game, state))
            assert player.agent.explain()
        assert game.outcome(state) == "rescued"


@pytest.mark.parametrize("wampa", [[0, 1], [1, 0]])
def test_a_hit_or_a_miss_opens_a_start_that_smells(wampa):
    assert run_game({"grid": [3, 3], "wampa": wampa, "pits": [], "luke": [2, 2]}, show=False)[1]


def test_it_gives_up_at_no_cost():
    assert run_game({**S1, "pits": [[1, 0]]}, show=False) == (0, False, (0, 0))


def test_a_wide_frontier_points_to_logic():
    scenario = {"grid": [30, 5], "wampa": None, "pits": [[x, 3] for x in range(30)], "luke": [0, 4]}
    with pytest.raises(PonderError, match=r"limit is 16 rooms.* `logic`"):
        run_game(scenario, show=False)


def test_scripted_mistakes():
    world = after("forward", "forward")
    assert (world.is_playing, world.agent.score) == (False, -1002)
    with pytest.raises(GameError, match="over"):
        world.take_action("left")
    with pytest.raises(InputError, match="Did you mean 'forward'"):
        after("forwards")
