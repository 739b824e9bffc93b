import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from ponder.core.faults import Fault
from ponder.worlds.caves.course import method_calls, method_tests, model_checking
from ponder.worlds.caves.course.model_checking import Agent

SEED = 2**100 + 7
SOURCE = Path(model_checking.__file__).read_text()


def results_of(agent, reply=None):
    def ask(function, *arguments):
        if reply and function is not method_calls.has_methods:
            return reply()
        try:
            answer = function(SimpleNamespace(Agent=agent), *json.loads(json.dumps(arguments)))
        except Exception as error:
            raise Fault("error", repr(error), "the trace") from None
        return json.loads(json.dumps(answer))

    return {each.name: each for each in method_tests.test_methods(SEED, ask)}


def failures_of(agent):
    return {name: each.failure for name, each in results_of(agent).items() if each.passed < each.cases}


def mutant(old, new):
    assert old in SOURCE
    names = {"__name__": "mutant"}
    exec(SOURCE.replace(old, new, 1), names)
    return names["Agent"]


class Plain(Agent):
    """Infers only what the assignment spells out, by listing every world."""

    def inference_algorithm(self):
        kb, near = self.KB, self.adjacent_locs(self.loc)
        if self.loc not in kb.breeze | kb.stench:
            kb.safe_rooms |= near
        if self.loc in kb.bump:
            dx, dy = self.orientation_to_delta[kb.bump[self.loc]]
            kb.walls.add((self.loc[0] + dx, self.loc[1] + dy))
        if kb.gasp and not kb.luke:
            kb.luke = self.loc
        if kb.scream:
            kb.wampa, kb.stench = None, set()
        worlds = self.enumerate_possible_worlds()
        model = self.find_model_of_KB(worlds)
        for room in near:
            proved = [q for q in model_checking.QUERIES if model <= self.find_model_of_query(q, room, worlds)]
            if "pit_in_room" in proved:
                kb.pits.add(room)
            if "wampa_in_room" in proved:
                kb.wampa = room
            if proved == ["no_pit_in_room", "no_wampa_in_room"]:
                kb.safe_rooms.add(room)


class Clever(Agent):
    """Also knows that it starts in a corner, and that each breeze has a cause."""

    def inference_algorithm(self):
        kb = self.KB
        kb.walls |= {room for room in kb.all_locs if min(room) < 0}
        super().inference_algorithm()
        for room in kb.breeze:
            if len(causes := self.adjacent_locs(room) & self.frontier()) == 1:
                kb.pits |= causes


@pytest.mark.parametrize("agent", [Agent, Plain, Clever])
def test_right_agents_pass(agent):
    results = results_of(agent)
    assert len(results) == 10
    assert all(each.passed == each.cases >= 10 and not each.failure for each in results.values())


WAMPA_FITS, PIT_FITS = "wampa_room_is_consistent_with_KB", "pit_room_is_consistent_with_KB"
MUTANTS = [
    ("in DELTAS.values()}", "in DELTAS.values() if x + dx >= 0}", "adjacent_locs", "next to (0, 0): (-1, 0)"),
    ("kb.breeze.add(self.loc)", "pass", "record_percepts", "Missing from KB.breeze"),
    ('kb.scream |= "scream" in sensed', "pass", "record_percepts", "KB.scream should be True"),
    ("= get_direction(self.degrees)", '= "up"', "record_percepts", "Missing: KB.bump"),
    (
        "worlds_over(self.frontier(), self.frontier())",
        "worlds_over(self.frontier(), ())",
        "enumerate_possible_worlds",
        "Missing worlds: no pits with the Wampa at",
    ),
    ("if wampa not in pits", "", "enumerate_possible_worlds", "Extra worlds: a pit at"),
    ("frozenset(pits) or NO_PITS", "frozenset(pits)", "enumerate_possible_worlds", "frozenset({()})"),
    (
        "visited_rooms <= self.KB.breeze",
        "visited_rooms == self.KB.breeze",
        PIT_FITS,
        "Missing from the rooms",
    ),
    ("visited_rooms == self.KB.stench", "visited_rooms <= self.KB.stench", WAMPA_FITS, "Extra in the rooms"),
    (" and pits <= pit_fits", "", "find_model_of_KB", "Extra worlds"),
    ("room != world[1]", "room not in world[0]", "find_model_of_query", "The query is 'no_wampa_in_room'"),
    ("self.KB.pits.add(room)", "pass", "inference_algorithm", "Missing from KB.pits"),
    ("self.KB.wampa = room", "pass", "inference_algorithm", "Missing from KB.wampa"),
    ("kb.luke = self.loc", "pass", "inference_algorithm", "Missing from KB.luke"),
    ("        self.infer_wall_locations()\n", "", "inference_algorithm", "Missing from KB.walls"),
    ("            self._infer_from_scream()", "            return", "inference_algorithm", "Missing"),
    (
        '"no_pit_in_room", room) and',
        '"no_pit_in_room", room) or',
        "inference_algorithm",
        "Extra in KB.safe_rooms",
    ),
    ("self.degrees) in self.KB.safe_rooms", "self.degrees)", "all_safe_next_actions", "Extra: 'forward'"),
    ("self.loc == START and self.has_luke", "False", "all_safe_next_actions", "the actions: 'climb'"),
    ("        return action\n", '        return "forward"\n', "choose_next_action", "not known to be safe"),
    ("        return action\n", "        return None\n", "choose_next_action", "returned None"),
]
USED_BY = {
    "adjacent_locs": {"record_percepts", "inference_algorithm"},
    PIT_FITS: {"find_model_of_KB", "inference_algorithm"},
    WAMPA_FITS: {"find_model_of_KB", "inference_algorithm"},
    "enumerate_possible_worlds": {"inference_algorithm"},
    "find_model_of_KB": {"inference_algorithm"},
    "find_model_of_query": {"inference_algorithm"},
    "all_safe_next_actions": {"choose_next_action"},
}


@pytest.mark.parametrize(("old", "new", "method", "words"), MUTANTS, ids=range(len(MUTANTS)))
def test_a_mistake_fails_its_own_method(old, new, method, words, monkeypatch):
    if method not in ("adjacent_locs", "choose_next_action"):  # the games are slow, and one is enough here
        cases = method_tests.cases_of(SEED)
        fewer = cases | {"choose_next_action": cases["choose_next_action"][:1]}
        monkeypatch.setattr(method_tests, "cases_of", lambda seed: fewer)
    failures = failures_of(mutant(old, new))
    assert words in failures[method]
    assert method == "adjacent_locs" or "senses" in failures[method]
    assert set(failures) - {method} <= USED_BY.get(method, set())


def test_faults_are_quoted_and_soon_end_a_methods_tests():
    calls = []

    class Broken(Agent):
        def find_model_of_query(self, *arguments):
            calls.append(arguments)
            raise KeyError("lost")

    (failure,) = failures_of(Broken).values()
    assert "Error: KeyError('lost')\nthe trace" in failure
    assert len(calls) == method_tests.MOST_FAULTS


JUNK = [None, 1.5, "x" * 10**5, {}, [[[[]]]], [[1, {}]], [[[[1, 2]], [True, 2]]], [{"a": 1}] * 3]


@pytest.mark.parametrize("junk", [*JUNK, dict.fromkeys(method_calls.KB_FIELDS, [[1, 2]])], ids=range(9))  # noqa: RUF024
def test_answers_of_any_shape_only_fail(junk):
    for each in results_of(Agent, lambda: junk).values():
        assert each.passed < each.cases
        assert 0 < len(each.failure) < 2000


def test_an_agent_with_act_has_no_method_tests():
    assert results_of(type("Agent", (), {"act": lambda self, percept: "left"})) == {}


def test_the_students_half_is_light_and_holds_no_answers():
    code = f"import sys, {method_calls.__name__}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", model_checking.__name__} & set(loaded.split())
