import dataclasses
import itertools
import math
from dataclasses import dataclass

import numpy as np
import pytest
from graphs import NO_EDGE, CompiledGraph, Graph, costs_to_goal, listed_estimate, random_graph
from hypothesis import given, settings
from hypothesis import strategies as st

import ponder

BOTH = pytest.mark.parametrize("kind", [Graph, CompiledGraph])
EXACT = [ponder.AStar(listed_estimate), ponder.IDAStar(listed_estimate)]
SOLVERS = [
    *EXACT,
    ponder.AStar(listed_estimate, 3),
    ponder.BreadthFirst(),
    ponder.DepthFirst(),
    ponder.Beam(listed_estimate, 2),
]
EVERY_SOLVER = pytest.mark.parametrize("solver", SOLVERS, ids=lambda solver: type(solver).__name__)


def graph(kind, edges, goal, estimates=None):
    size = 1 + max(goal, *itertools.chain(*edges))
    weights = np.full((size, size), NO_EDGE)
    for edge, weight in edges.items():
        weights[edge] = weight
    return kind(weights, np.arange(size) == goal, np.array(estimates or [0] * size))


@EVERY_SOLVER
@pytest.mark.parametrize("dtype", [np.int64, np.float64])
@settings(max_examples=250)
@given(seed=st.integers(0, 10**6))
def test_random_graphs_against_relaxation(solver, dtype, seed):
    weights, goals, _ = fields = random_graph(seed, dtype)
    least = costs_to_goal(weights, goals)[0]
    plan, twin = (solver.solve(kind(*fields)) for kind in (Graph, CompiledGraph))

    assert dataclasses.replace(plan, seconds=0) == dataclasses.replace(twin, seconds=0)
    if isinstance(solver, ponder.Beam):
        assert plan.status != "unsolvable"
    else:
        assert plan.status == ("solved" if least < math.inf else "unsolvable")
    if plan.status == "solved":
        assert plan.states == [0, *plan.actions]
        assert goals[plan.states[-1]]
        steps = [weights[edge] for edge in itertools.pairwise(plan.states)]
        assert NO_EDGE not in steps
        assert plan.cost == sum(steps)
        assert plan.optimal or solver not in EXACT
        assert plan.cost == least or not plan.optimal
        if isinstance(solver, ponder.AStar):
            assert plan.cost <= solver.weight * least
        if isinstance(solver, ponder.BreadthFirst):
            assert len(steps) == costs_to_goal(np.where(weights == NO_EDGE, NO_EDGE, 1), goals)[0]


@BOTH
@pytest.mark.parametrize("solver", EXACT)
def test_an_inconsistent_heuristic_reopens_a_state(kind, solver):
    start, a, b, goal = range(4)
    edges = {(start, a): 7, (start, b): 4, (b, a): 1, (a, goal): 20}
    plan = solver.solve(graph(kind, edges, goal, [0, 0, 15, 0]))
    assert (plan.cost, plan.states, plan.optimal) == (25, [start, b, a, goal], True)


@BOTH
def test_which_plans_are_called_optimal(kind):
    equal, unequal = graph(kind, {(0, 1): 2, (1, 2): 2}, 2), graph(kind, {(0, 2): 9, (0, 1): 1, (1, 2): 1}, 2)
    assert [solver.solve(equal).optimal for solver in SOLVERS] == [True, True, False, True, False, False]
    assert not ponder.BreadthFirst().solve(unequal).optimal


@BOTH
@EVERY_SOLVER
def test_a_negative_cost_is_an_error(kind, solver):
    with pytest.raises(ponder.GameError, match="negative cost"):
        solver.solve(graph(kind, {(0, 1): -2, (1, 2): 1}, 2))


@BOTH
@pytest.mark.parametrize("solver", EXACT)
def test_huge_whole_costs_stay_exact(kind, solver):
    edges = {(0, 1): 2**60, (1, 3): 2, (0, 2): 2**60, (2, 3): 1}
    assert solver.solve(graph(kind, edges, 3)).cost == 2**60 + 1


def test_summed_costs_overflow_only_when_compiled():
    edges = {(0, 1): 2**62, (1, 2): 2**62}
    assert ponder.AStar(listed_estimate).solve(graph(Graph, edges, 2)).cost == 2**63
    with pytest.raises(ponder.IntegerOverflowError):
        ponder.AStar(listed_estimate).solve(graph(CompiledGraph, edges, 2))


@BOTH
def test_small_numpy_costs_add_up(kind):
    weights = np.full((5, 5), NO_EDGE, np.int8)
    weights[range(4), range(1, 5)] = 100
    assert (
        ponder.AStar(listed_estimate).solve(kind(weights, np.arange(5) == 4, np.zeros(5, np.int8))).cost
        == 400
    )


@BOTH
def test_depth_first_follows_the_first_action(kind):
    edges = {(0, 1): 1, (0, 2): 1, (0, 3): 1, (1, 2): 1, (2, 3): 1}
    assert ponder.DepthFirst().solve(graph(kind, edges, 3)).states == [0, 1, 2, 3]


@BOTH
def test_solving_from_a_given_state(kind):
    assert ponder.AStar(listed_estimate).solve(graph(kind, {(0, 1): 5, (1, 2): 1}, 2), 1).states == [1, 2]


@dataclass(frozen=True)
class Torus:
    """Cycles everywhere, and a great many ties."""

    size: int
    target: tuple[int, int]
    toll: int = 1

    def start(self):
        return 0, 0

    def actions(self, cell):
        return (0, 1), (1, 0), (0, -1), (-1, 0)

    def result(self, cell, step):
        return (cell[0] + step[0]) % self.size, (cell[1] + step[1]) % self.size

    def cost(self, cell, step):
        return self.toll

    def is_goal(self, cell):
        return cell == self.target


@ponder.compiled
class CompiledTorus(Torus):
    pass


@ponder.compiled
class NumberedTorus(Torus):
    def state_count(self):
        return self.size**2

    def state_number(self, cell):
        return cell[0] * self.size + cell[1]


@pytest.mark.parametrize("kind", [Torus, CompiledTorus])
@pytest.mark.parametrize("toll", [0, 1])
def test_idastar_ends_on_cycles_with_no_goal(kind, toll):
    assert ponder.IDAStar().solve(kind(12, (-1, -1), toll), seconds=60).status == "unsolvable"


@pytest.mark.parametrize("solver", [ponder.AStar(), ponder.BreadthFirst()])
def test_large_searches_agree_however_they_run(solver):
    plans = [solver.solve(kind(330, (165, 160))) for kind in (Torus, CompiledTorus, NumberedTorus)]
    assert plans[0].cost == 325
    assert plans[0].expanded > 2**16
    assert all((plan.actions, plan.expanded) == (plans[0].actions, plans[0].expanded) for plan in plans)


def test_the_table_holds_millions_of_states():
    plan = ponder.BreadthFirst().solve(CompiledTorus(1500, (-1, -1)))
    assert (plan.status, plan.expanded) == ("unsolvable", 1500**2)


def test_an_interpreted_state_need_only_be_hashable():
    class Spelling:
        def start(self):
            return frozenset()

        def actions(self, letters):
            return [object_ for object_ in (1j, "b", None) if object_ not in letters]

        def result(self, letters, letter):
            return letters | {letter}

        def is_goal(self, letters):
            return len(letters) == 3

    for solver in ponder.AStar(), ponder.IDAStar(), ponder.Beam(None, 5):
        assert solver.solve(Spelling()).cost == 3


def test_an_infinite_estimate_prunes():
    fields = graph(Graph, {(0, 1): 1, (1, 2): 1, (2, 1): 1, (3, 3): 1}, 3)
    for kind, solver in itertools.product((Graph, CompiledGraph), EXACT):
        game = kind(fields.weights * 1.0, fields.goals, np.array([0, math.inf, 0, 0]))
        assert (solver.solve(game).status, solver.solve(game).expanded) == ("unsolvable", 1)


def test_changing_an_array_in_place_is_never_a_proof():
    class Toggling:
        def start(self):
            return np.zeros(2, int)

        def actions(self, lights):
            return range(2)

        def result(self, lights, which):
            lights[which] = 1
            return lights

        def is_goal(self, lights):
            return lights[1] > lights[0]

    with pytest.raises(ponder.GameError, match="in place"):
        ponder.BreadthFirst().solve(Toggling())


@BOTH
@pytest.mark.parametrize("solver", EXACT)
@pytest.mark.parametrize("estimates", [[math.nan, 0, 0], [0, math.nan, 0]])
def test_an_estimate_of_nan_is_an_error(kind, solver, estimates):
    fields = graph(Graph, {(0, 1): 1, (1, 2): 1}, 2)
    with pytest.raises(ponder.GameError, match="NaN"):
        solver.solve(kind(fields.weights * 1.0, fields.goals, np.array(estimates)), seconds=20)


def test_mistakes_are_named():
    class Priced(Torus):
        cost = 2

    with pytest.raises(ponder.GameError, match="cost must be a method"):
        ponder.AStar().solve(Priced(3, (1, 1)))

    class Unfinished:
        def start(self):
            return [0]

        def actions(self, state):
            return []

    with pytest.raises(ponder.GameError, match=r"AStar cannot play Unfinished.*result\(\) and is_goal\(\)"):
        ponder.AStar().solve(Unfinished())
    with pytest.raises(ponder.GameError, match="not its class"):
        ponder.AStar().solve(Torus)
    with pytest.raises(ponder.GameError, match="hashable"):
        ponder.AStar().solve(Torus(3, (1, 1)), [0, 0])
    with pytest.raises(ponder.InputError, match="weight"):
        ponder.AStar(weight=-1)
    with pytest.raises(ponder.InputError, match="width"):
        ponder.Beam(None, 0)
    with pytest.raises(ponder.InputError, match="seconds"):
        ponder.AStar().solve(Torus(3, (1, 1)), seconds=math.nan)
